export function dot(x: Float64Array, y: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += x[i] * y[i];
  return sum;
}

/** 0, 1, 2 ... */
export function sequence(length: number): Int32Array {
  const items = new Int32Array(length);
  for (let i = 0; i < length; i++) items[i] = i;
  return items;
}

/** The values at the given indices, of which there must be no more than values. */
export function gather<T extends Int16Array | Int32Array | Float64Array>(values: T, indices: Int32Array): T {
  const gathered = values.slice(0, indices.length) as T;
  for (let i = 0; i < indices.length; i++) gathered[i] = values[indices[i]];
  return gathered;
}

/** The indices of `keys`, which are below `bound`, by ascending key. Ties keep the order of `items`, or else ascend. O(n + bound). */
export function orderByKey(keys: Int32Array, bound: number, items?: Int32Array): Int32Array {
  const next = new Int32Array(bound + 1);
  for (let i = 0; i < keys.length; i++) next[keys[i] + 1]++;
  for (let key = 1; key < bound; key++) next[key] += next[key - 1];
  const order = new Int32Array(keys.length);
  for (let i = 0; i < keys.length; i++) {
    const item = items ? items[i] : i;
    order[next[keys[item]]++] = item;
  }
  return order;
}
