// The end of a Parquet file. It has the schema, and says where each chunk lies.
import { ByteWriter, type SchemaElement } from "hyparquet-writer";
import { writeMetadata } from "hyparquet-writer/src/metadata.js";
import { distinctNames } from "../../core/distinct-names.ts";
import { sum, totalBytes } from "../../core/sum.ts";
import { type ColumnType, DECIMAL_DIGITS, MICROSECOND_PLACES, WIDE_DECIMAL_DIGITS } from "./column-types.ts";
import { type EncodedChunk, type EncodedGroup, MAGIC, WIDE_DECIMAL_BYTES } from "./spec.ts";

function decimal(precision: number, scale: number) {
  return { converted_type: "DECIMAL", precision, scale, logical_type: { type: "DECIMAL", precision, scale } } as const;
}

function elementOf({ name, places }: ColumnType): Omit<SchemaElement, "name"> {
  switch (name) {
    case "text":
      return { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } };
    case "binary":
      return { type: "BYTE_ARRAY" };
    case "boolean":
      return { type: "BOOLEAN" };
    case "integer":
      return { type: "INT64" };
    case "decimal":
      return { type: "INT64", ...decimal(DECIMAL_DIGITS, places) };
    case "wide decimal":
      return { type: "FIXED_LEN_BYTE_ARRAY", type_length: WIDE_DECIMAL_BYTES, ...decimal(WIDE_DECIMAL_DIGITS, places) };
    case "double":
      return { type: "DOUBLE" };
    case "date":
      return { type: "INT32", converted_type: "DATE", logical_type: { type: "DATE" } };
    default: {
      const unit = places === MICROSECOND_PLACES ? "MICROS" : "NANOS";
      return { type: "INT64", logical_type: { type: "TIMESTAMP", isAdjustedToUTC: name === "instant", unit } };
    }
  }
}

/** Readers find a column by its name, so each needs one of its own. */
function columnNames(names: string[]): string[] {
  return distinctNames(names.map((name, index) => name || `column${index + 1}`));
}

/** The groups must lie one after another, right after `MAGIC`. */
export function footerOf(names: string[], types: ColumnType[], groups: EncodedGroup[]): Uint8Array {
  const elements = columnNames(names).map((name, index): SchemaElement => ({
    name,
    repetition_type: "OPTIONAL",
    ...elementOf(types[index]),
  }));
  const schema = [{ name: "root", num_children: names.length }, ...elements];
  let offset = MAGIC.length;
  const place = ({ bytes, plainBytes, dictionaryBytes, statistics }: EncodedChunk, column: number, rows: number) => {
    const start = offset;
    offset += bytes;
    return {
      file_offset: BigInt(start),
      meta_data: {
        type: elements[column].type!,
        path_in_schema: [elements[column].name],
        encodings: ["PLAIN" as const, "RLE" as const, ...(dictionaryBytes > 0 ? ["RLE_DICTIONARY" as const] : [])],
        codec: "SNAPPY" as const,
        num_values: BigInt(rows),
        total_compressed_size: BigInt(bytes),
        total_uncompressed_size: BigInt(plainBytes),
        dictionary_page_offset: dictionaryBytes > 0 ? BigInt(start) : undefined,
        data_page_offset: BigInt(start + dictionaryBytes),
        statistics,
      },
    };
  };
  const row_groups = groups.map(({ rowCount, chunks }) => ({
    columns: chunks.map((chunk, column) => place(chunk, column, rowCount)),
    num_rows: BigInt(rowCount),
    total_byte_size: BigInt(sum(chunks, ({ plainBytes }) => plainBytes)),
    total_compressed_size: BigInt(totalBytes(chunks)),
  }));
  const num_rows = BigInt(sum(groups, ({ rowCount }) => rowCount));
  const writer = new ByteWriter();
  writeMetadata(writer, { version: 2, created_by: "mapfold", schema, num_rows, row_groups, metadata_length: 0 });
  writer.appendBytes(MAGIC);
  return writer.getBytes();
}
