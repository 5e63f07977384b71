# The tuned constants of checking and aligning new samples. bench/withheld.R and bench/transfer.R
# measure them, and docs/benchmarks.md says how much each matters.

# In standard deviations from the nearest class: of one marker, of the markers in root mean square,
# and of most reference features. The last were chosen for looking steady.
most_marker_z <- 6.5
most_typical_z <- 3
most_reference_z <- 4
# In logs, a tenth of the amount: no assay is trusted to be steadier.
least_reference_sd <- 0.15
# The share by which the references' differences may be stretched. From base 2 to e is 0.31.
most_stretch <- 0.25
# The degrees of freedom in training at which every limit is doubled.
small_study_size <- 9
# The squared Mahalanobis distance from the nearest network, for each marker.
most_distance_a_marker <- 15

# A marker whose sd is this share of its mean is skewed, and is judged by its logarithm. Others are
# judged on their own scale out to this many standard deviations.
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
# A few values can lie close together, and must do so beyond this chance.
contrast_chance <- 1e-5

least_references_share <- 0.25
# Below this chance, a marker that every sample lacks may not have been assayed.
unassayed_chance <- 0.01
# Values that are all alike mark a failed sample, unless they would be by this chance.
flat_chance <- 1e-4

fewest_cohort_samples <- 5L
# The chance of calling an ordinary cohort shifted, and the squared shift that is let pass.
shift_level <- 1e-4
harmless_shift <- 0.025
one_sided_share <- 0.8
# Samples are taken for replicates if no marker has this share of its variance within a class.
replicate_spread <- 0.25
# The cohort is judged by the first markers that have few gaps. The covariance of many is unsure,
# as are the thinnest directions of a few, which the ridge fills out.
most_judged_gaps <- 0.2
most_judged_markers <- 8L
shift_ridge <- 0.05
# The squared distance that a share of 1 costs when a cohort is read as a mix of the classes.
severity_ridge <- 0.1

# Samples to align to, of which a labelled one counts twice towards enough.
fewest_to_align <- 5L
enough_to_align <- 20L
most_unit_change <- 64
# How much of the classes' differences a new site may keep. Allowing for weak ones is what stops the
# skew of a poor panel from passing for a rare class.
class_strengths <- seq(0.15, 1.05, by = 0.15)
labelled_strength_power <- 6
# In samples, the weight of the prior that the classes are equally common.
share_prior <- 4
# Bounds that keep a marker on its floor, or classes with no overlap, from deciding everything.
least_squashed_sd <- 0.03
most_rescaling <- 5
most_between_share <- 0.95
# Markers shift together, so more than this many are no more evidence that a site has no shift.
likeness_markers <- 6
# The chance of a false warning that markers relate differently, beyond a change that does no harm.
relation_level <- 0.005
harmless_correlation <- 0.18
