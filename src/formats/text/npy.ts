import { parse } from "npyjs";
import { InputError } from "../../core/errors.ts";
import { COMMA, LF } from "./bytes.ts";
import { ByteWriter } from "./byte-writer.ts";

export function parseNpy(bytes: Uint8Array): ReturnType<typeof parse> {
  try {
    return parse(new Uint8Array(bytes).buffer);
  } catch (error) {
    throw new InputError(
      `the .npy file is damaged, or is not a little-endian array: ${(error as Error).message}`,
    );
  }
}

/** A NumPy array as CSV, so that the readers of tables apply. An integer array of shape (2, m) is transposed. */
export function convertNpyToCsv(bytes: Uint8Array): Uint8Array {
  const array = parseNpy(bytes);
  const { dtype, shape, fortranOrder } = array;
  const data = array.data as unknown as (number | bigint | boolean | string)[];
  const [rowCount, columnCount = 1] = shape;
  if (
    shape.length > 2 ||
    dtype.startsWith("c") ||
    data.length !== rowCount * columnCount ||
    data.length === 0
  )
    throw new InputError(
      `expected a real array with one or two dimensions, got ${data.length} values of type ${dtype} and shape (${shape.join(", ")})`,
    );
  const isTransposed =
    rowCount === 2 && columnCount > 2 && /^[iuU]/.test(dtype) && !data.every((value) => Number(value) <= 1);
  const [height, width] = isTransposed ? [columnCount, rowCount] : [rowCount, columnCount];
  const isColumnMajor = fortranOrder !== isTransposed;
  const writer = new ByteWriter();
  for (let i = 0; i < height; i++)
    for (let j = 0; j < width; j++) {
      const value = data[isColumnMajor ? j * height + i : i * width + j];
      const number = Number(value);
      writer.reserve(11);
      if (typeof value === "string") writer.writeText(`"${value.replaceAll('"', '""')}"`);
      else if (number >= 0 && (number | 0) === number) writer.writeInteger(number);
      else writer.writeText(String(value));
      writer.reserve(1);
      writer.writeByte(j + 1 < width ? COMMA : LF);
    }
  return writer.bytes.subarray(0, writer.length);
}
