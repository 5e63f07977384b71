# The constants of checking and aligning new samples.

# Tuned: bench/results/constants.csv has each at a lower and a higher value ----

# In standard deviations from the nearest class: of one marker, of the markers in root mean square,
# and of most reference features.
most_marker_z <- 6.5
most_typical_z <- 3
most_reference_z <- 4
# In logs, a tenth of the amount. References were chosen for looking steady, and may only look so.
least_reference_sd <- 0.15
# The share by which the references' differences may be stretched. From base 2 to e is 0.31.
most_stretch <- 0.25
# The degrees of freedom in training at which every limit is doubled.
small_study_size <- 9
# The squared Mahalanobis distance from the nearest network, for each marker.
most_distance_a_marker <- 15

# A marker whose sd is this share of its mean is skewed, and is judged by its logarithm. Others are
# judged on their own scale out to `linear_reach` standard deviations.
skewed_cv <- 0.5
linear_reach <- 5
# Among markers that can be negative, one that just happened not to be has a lower share than this.
skewed_cv_among_signed <- 1
# A marker that was never zero is judged by its logarithm down to its typical amount over this.
log_reach <- 20
# Hardly any log of a count is larger.
largest_log_count <- 25
# A sample's values may differ among themselves this many times less than is usual, at the least.
harmless_flattening <- 8

# The chance at which a test may withhold a sound sample or cohort.
false_alarm_level <- 1e-4
# Values that are all alike mark a failed sample, unless they would be by this chance.
flat_chance <- 1e-4
# The squared shift of a cohort that is let pass.
harmless_shift <- 0.025
# On ranks, a shift counts only if this share of the calls go to one class.
one_sided_share <- 0.8
# Samples are taken for replicates if no marker has this share of its variance within a class.
replicate_spread <- 0.25
# A cohort is not judged by markers with more gaps than this.
most_judged_gaps <- 0.2
# It is judged by this many of the first, since the covariance of hundreds is slow and unsure.
most_judged_markers <- 50L
# Fills out the thinnest directions of the markers' covariance.
shift_ridge <- 0.05
# The squared distance that a share of 1 costs when a cohort is read as a mix of the classes.
severity_ridge <- 0.1

# The samples to align to without a warning. A labelled one counts twice.
enough_to_align <- 20L
# A site whose least amount is this many times larger or smaller has another unit.
most_unit_change <- 64
# How much of the classes' differences a new site may keep. Allowing for weak ones is what stops the
# skew of a poor panel from passing for a rare class.
class_strengths <- seq(0.15, 1.05, by = 0.15)
# How firmly labelled samples of one class, which cannot show the strength, take it to be whole.
labelled_strength_power <- 6
# In samples, the weight of the prior that the classes are equally common.
share_prior <- 4
# Markers shift together, so more than this many are no more evidence that a site has no shift.
likeness_markers <- 6
# The chance of a false warning that markers relate differently, beyond a change that does no harm.
relation_level <- 0.005
harmless_correlation <- 0.18

# Limits and conventions, which no benchmark chose ----

# Fewer samples have no spread to speak of, so are not judged together or aligned to unlabelled.
fewest_cohort_samples <- 5L
# Of the usual five reference features this asks for two, so that one can check the other.
least_references_share <- 0.25
# Below this chance, a marker that every sample lacks may not have been assayed, and the call asks.
unassayed_chance <- 0.01
# Bounds that keep alignment finite for a marker on its floor, or classes with no overlap.
least_squashed_sd <- 0.03
most_rescaling <- 5
most_between_share <- 0.95
