/* Counts the rows of a delimited file, so that its size and its evenness are known before any of
 * it is held in memory. */

#include <stdio.h>
#include <string.h>

#include "ffi.h"

enum { BLOCK_BYTES = 1 << 16, STRIDE = 16 };

typedef struct {
    char separator, line_end;
    bool has_quotes;
    bool may_be_short; /* a row may lack its last fields, if its line is ended */
    size_t width, skip;
} dialect;

/* Lines count from one, so zero means none. */
typedef struct {
    size_t line, first_line, n_fields; /* of the row being read */
    bool in_quotes, in_field, is_filled;
    char previous;

    size_t n_seen;     /* rows of any kind */
    size_t n_rows;     /* rows, blank ones too, up to the last full one */
    size_t n_full;     /* rows of several fields that hold something */
    size_t n_short;    /* those of them with fewer than `width` fields */
    size_t odd_line;   /* the first row of another width within the table */
    size_t note_line;  /* the first row of one field after the last full row */
    size_t row_offset; /* bytes before the row being read */
    size_t end_offset; /* bytes up to the end of the last full row */
} tally;

static void end_row(tally *const t, const dialect *const d, const size_t offset,
                    const bool is_ended)
{
    const size_t n_fields = t->n_fields + (d->separator == ' ' ? 0 : 1);
    t->n_seen++;
    if (t->is_filled && n_fields == 1 && !t->in_quotes) {
        if (t->note_line == 0)
            t->note_line = t->first_line;
    } else if (t->is_filled || t->in_quotes) {
        const bool is_short = d->may_be_short && is_ended && n_fields < d->width;
        t->n_short += is_short;
        if (t->note_line > 0 || (n_fields != d->width && !is_short) || t->in_quotes)
            t->odd_line = t->note_line > 0 ? t->note_line : t->first_line;
        t->n_full++;
        t->n_rows = t->n_seen;
        t->end_offset = offset;
    }
    t->first_line = t->line;
    t->row_offset = offset;
    t->n_fields = 0;
    t->in_field = t->is_filled = false;
}

/* A quote opens only at the start of a field, or as the second of a doubled one. */
static inline void take_byte(tally *const t, const dialect *const d, const char c,
                             const size_t offset)
{
    t->line += c == d->line_end;
    if (t->line <= d->skip || (t->line == d->skip + 1 && c == d->line_end))
        return;
    if (t->in_quotes) {
        t->in_quotes = c != '"';
        t->is_filled |= c != '"' && c != ' ';
        t->previous = c == '"' ? '"' : '\0';
    } else if (c == d->line_end) {
        end_row(t, d, offset + 1, true);
        t->previous = '\0';
    } else if (c == d->separator) {
        t->n_fields += c != ' ';
        t->in_field = false;
        t->previous = '\0';
    } else if (c != ' ' && c != '\t' && c != '\r' && c != '\0') {
        t->in_quotes = c == '"' && d->has_quotes && (!t->in_field || t->previous == '"');
        t->n_fields += d->separator == ' ' && !t->in_field;
        t->is_filled |= !t->in_quotes;
        t->in_field = true;
        t->previous = '\0';
    }
}

/* The fixed length of the inner loop lets a compiler make it a few vector instructions. */
static inline size_t count_bytes(const char *from, const char *const end, const char wanted)
{
    size_t count = 0;
    for (; end - from >= STRIDE; from += STRIDE) {
        unsigned char found = 0;
        for (int i = 0; i < STRIDE; i++)
            found = (unsigned char)(found + (from[i] == wanted));
        count += found;
    }
    for (; from < end; from++)
        count += *from == wanted;
    return count;
}

static inline const char *find_byte(const char *const from, const char *const end, const char c)
{
    const char *const found = memchr(from, c, (size_t)(end - from));
    return found == NULL ? end : found;
}

/* Once a row holds something, only its separators matter, up to the next quote or line end. */
static void take_block(tally *const t, const dialect *const d, const char *const block,
                       const size_t n, const size_t offset)
{
    const char *const end = block + n;
    const char *quote = find_byte(block, end, '"'), *line_end = find_byte(block, end, d->line_end);
    for (const char *at = block; at < end && t->odd_line == 0; at++) {
        if (t->is_filled && !t->in_quotes && d->separator != ' ') {
            quote = quote < at ? find_byte(at, end, '"') : quote;
            line_end = line_end < at ? find_byte(at, end, d->line_end) : line_end;
            const char *stop = quote < line_end ? quote : line_end;
            while (stop > at && stop[-1] == ' ')
                stop--;
            if (stop > at) {
                t->n_fields += count_bytes(at, stop, d->separator);
                t->in_field = stop[-1] != d->separator;
                t->previous = '\0';
                at = stop;
            }
            while (at < end && *at == ' ')
                at++;
        }
        if (at == end)
            break;
        take_byte(t, d, *at, offset + (size_t)(at - block));
    }
}

static char character_from(SEXP x, const char *const name)
{
    if (TYPEOF(x) != RAWSXP || XLENGTH(x) != 1)
        Rf_error("`%s` must be one byte.", name);
    return (char)RAW(x)[0];
}

/* Reads on from line `skip` + 1, and stops at the first odd row or after `most_rows`. */
SEXP ffi_count_rows(SEXP path, SEXP separator, SEXP line_end, SEXP has_quotes, SEXP may_be_short,
                    SEXP width, SEXP skip, SEXP most_rows)
{
    const dialect d = {
        character_from(separator, "separator"), character_from(line_end, "line_end"),
        rn_flag_from(has_quotes, "has_quotes"), rn_flag_from(may_be_short, "may_be_short"),
        rn_count_from(width, "width"),          rn_count_from(skip, "skip")};
    const size_t limit = rn_count_from(most_rows, "most_rows");
    if (TYPEOF(path) != STRSXP || XLENGTH(path) != 1)
        Rf_error("`path` must be one string.");
    char *const block = R_alloc(BLOCK_BYTES, 1);
    FILE *const file = fopen(R_ExpandFileName(Rf_translateChar(STRING_ELT(path, 0))), "rb");
    if (file == NULL)
        Rf_error("The file cannot be opened.");

    tally t = {.line = 1, .first_line = d.skip + 1};
    size_t offset = 0, n = BLOCK_BYTES;
    while (n == BLOCK_BYTES && t.odd_line == 0 && t.n_seen <= limit) {
        n = fread(block, 1, BLOCK_BYTES, file);
        take_block(&t, &d, block, n, offset);
        offset += n;
    }
    const bool failed = ferror(file) != 0;
    if (fclose(file) != 0 || failed)
        Rf_error("The file cannot be read to its end.");
    if (t.odd_line == 0 && t.n_seen <= limit && offset > t.row_offset)
        end_row(&t, &d, offset, false);

    const char *names[] = {"n_seen", "n_rows", "n_full", "n_short", "odd_line", "end_offset", ""};
    const size_t counts[] = {t.n_seen, t.n_rows, t.n_full, t.n_short, t.odd_line, t.end_offset};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    for (R_xlen_t k = 0; k < XLENGTH(result); k++)
        *rn_new_doubles_in(result, k, 1) = (double)counts[k];
    UNPROTECT(1);
    return result;
}
