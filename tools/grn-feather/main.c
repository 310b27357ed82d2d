/* Usage: grn-feather FILE THREADS
 *
 * Decodes a cisTarget database for grn, which starts it. It is a program of its own because Arrow
 * loads dozens of libraries, which would slow every command and may clash with those of libhdf5. */
#include <arrow-glib/arrow-glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stream.h"

enum {
    BLOCK_BYTES = 64 << 20 /* of ranks that are decoded at once */
};

static const char *path;
static GError *error;

G_GNUC_PRINTF(1, 2) static _Noreturn void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "grn: %s: %s\n", path, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    _Exit(EXIT_FAILURE);
}

static void *checked(void *made)
{
    if (!made)
        fail("Arrow cannot read this as a Feather file: %s", error ? error->message : "no reason");
    return made;
}

static void put(const void *bytes, size_t size)
{
    if (fwrite(bytes, 1, size, stdout) != size)
        _Exit(EXIT_FAILURE); /* grn has stopped listening, and says why */
}

/* Only version 2 gives its columns without their values, but version 1 has nothing to decode. */
static GArrowSchema *read_schema(GArrowSeekableInputStream *file, GArrowFeatherFileReader *reader)
{
    g_autoptr(GObject) batches = (void *)garrow_record_batch_file_reader_new(file, NULL);
    if (batches)
        return garrow_record_batch_file_reader_get_schema((void *)batches);
    g_autoptr(GArrowTable) table = checked(garrow_feather_file_reader_read(reader, &error));
    return garrow_table_get_schema(table);
}

typedef struct {
    rankings_header header;
    gint name_column, *gene_columns;
    GString *gene_names;
} layout;

static void add_column(layout *found, gint column, GArrowField *field)
{
    const char *name = garrow_field_get_name(field);
    const GArrowType type = garrow_data_type_get_id(garrow_field_get_data_type(field));
    const int64_t bytes = type == GARROW_TYPE_INT16 ? 2 : type == GARROW_TYPE_INT32 ? 4 : 0;
    if ((type == GARROW_TYPE_STRING || type == GARROW_TYPE_LARGE_STRING) &&
        found->name_column < 0) {
        found->name_column = column;
        return;
    }
    if (type == GARROW_TYPE_FLOAT || type == GARROW_TYPE_DOUBLE)
        fail("'%s' has scores, and not ranks; use the database whose name ends in "
             "rankings.feather",
             name);
    if (bytes == 0 || (found->header.genes > 0 && bytes != found->header.rank_bytes))
        fail("the column '%s' is %s; a database has one column of motifs' names, and ranks that "
             "are all int16 or all int32",
             name, garrow_data_type_to_string(garrow_field_get_data_type(field)));
    found->header.rank_bytes = bytes;
    found->gene_columns[found->header.genes++] = column;
    g_string_append_len(found->gene_names, name, (gssize)strlen(name) + 1);
}

static layout find_layout(GArrowSchema *schema)
{
    const guint columns = garrow_schema_n_fields(schema);
    layout found = {
        .name_column = -1, .gene_columns = g_new(gint, columns), .gene_names = g_string_new(NULL)};
    for (guint column = 0; column < columns; column++) {
        g_autoptr(GArrowField) field = garrow_schema_get_field(schema, column);
        add_column(&found, (gint)column, field);
    }
    if (found.name_column < 0 || found.header.genes == 0)
        fail("there is no column of %s", found.name_column < 0 ? "motifs' names" : "ranks");
    return found;
}

/* A column in one piece, whatever the number of record batches. Columns are counted back from the
 * end, since arrow-glib 9 puts the file's first column before those that were asked for. */
static GArrowArray *column_of(GArrowTable *table, int64_t from_end)
{
    const gint column = (gint)(garrow_table_get_n_columns(table) - from_end);
    g_autoptr(GArrowChunkedArray) chunks = garrow_table_get_column_data(table, column);
    if (garrow_chunked_array_get_n_rows(chunks) == 0)
        fail("there are no motifs");
    if (garrow_chunked_array_get_n_nulls(chunks) > 0)
        fail("some names or ranks are missing");
    return checked(garrow_chunked_array_get_n_chunks(chunks) == 1
                       ? garrow_chunked_array_get_chunk(chunks, 0)
                       : garrow_chunked_array_combine(chunks, &error));
}

static void put_names(GArrowFeatherFileReader *reader, layout *found)
{
    g_autoptr(GArrowTable) table =
        checked(garrow_feather_file_reader_read_indices(reader, &found->name_column, 1, &error));
    g_autoptr(GArrowArray) motifs = column_of(table, 1);
    g_autoptr(GString) names = g_string_new(NULL);
    found->header.motifs = garrow_array_get_length(motifs);
    for (gint64 motif = 0; motif < found->header.motifs; motif++) {
        g_autofree gchar *name = GARROW_IS_STRING_ARRAY(motifs)
                                     ? garrow_string_array_get_string((void *)motifs, motif)
                                     : garrow_large_string_array_get_string((void *)motifs, motif);
        const char *text = name ? name : "";
        g_string_append_len(names, text, (gssize)strlen(text) + 1);
    }
    found->header.name_bytes = (int64_t)(names->len + found->gene_names->len);
    put(&found->header, sizeof found->header);
    put(names->str, names->len);
    put(found->gene_names->str, found->gene_names->len);
}

static void put_ranks(GArrowFeatherFileReader *reader, const layout *found, int64_t first,
                      int64_t count)
{
    const rankings_header *header = &found->header;
    g_autoptr(GArrowTable) table = checked(garrow_feather_file_reader_read_indices(
        reader, found->gene_columns + first, (guint)count, &error));
    for (int64_t left = count; left > 0; left--) {
        g_autoptr(GArrowArray) ranks = column_of(table, left);
        gint64 length;
        const void *values =
            header->rank_bytes == sizeof(int16_t)
                ? (const void *)garrow_int16_array_get_values((void *)ranks, &length)
                : (const void *)garrow_int32_array_get_values((void *)ranks, &length);
        if (length != header->motifs)
            fail("the columns differ in length");
        put(values, (size_t)(length * header->rank_bytes));
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("grn-feather is started by grn regulons --motifs\n", stderr);
        return EXIT_FAILURE;
    }
    path = argv[1];
    g_setenv("OMP_NUM_THREADS", argv[2], TRUE); /* which sizes Arrow's pool of threads */
    g_autoptr(GArrowSeekableInputStream) file =
        checked(garrow_memory_mapped_input_stream_new(path, &error));
    g_autoptr(GArrowFeatherFileReader) reader =
        checked(garrow_feather_file_reader_new(file, &error));
    g_autoptr(GArrowSchema) schema = read_schema(file, reader);
    layout found = find_layout(schema);
    put_names(reader, &found);
    const int64_t block = 1 + BLOCK_BYTES / (found.header.motifs * found.header.rank_bytes);
    for (int64_t first = 0; first < found.header.genes; first += block)
        put_ranks(reader, &found, first, MIN(block, found.header.genes - first));
    _Exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
