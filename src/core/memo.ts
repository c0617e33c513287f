/** Caches a function of one immutable object for as long as that object lives. */
export function memoise<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key) as Value;
  };
}

/** `memoise` for a computation that can be cancelled. Only a finished result is cached, and it must not depend on `context`. */
export function memoiseAsync<Key extends object, Context, Value>(
  compute: (key: Key, context: Context) => Promise<Value>,
): (key: Key, context: Context) => Promise<Value> {
  const cache = new WeakMap<Key, Value>();
  return async (key, context) => {
    if (!cache.has(key)) cache.set(key, await compute(key, context));
    return cache.get(key) as Value;
  };
}
