// Integers from their residues modulo primes below 2^23, by Garner's form of the Chinese remainder theorem.

/** Each of the first 2^15 primes below 2^23 gives at least this many bits. */
export const PRIME_BITS = 22.9;
export const MAX_PRIMES = 2 ** 15;

const primes: number[] = [];

export function listLargestPrimes(count: number): number[] {
  for (let candidate = (primes.at(-1) ?? 2 ** 23 + 1) - 2; primes.length < count; candidate -= 2) {
    let divisor = 3;
    while (divisor * divisor <= candidate && candidate % divisor !== 0) divisor += 2;
    if (divisor * divisor > candidate) primes.push(candidate);
  }
  return primes.slice(0, count);
}

function invertModulo(value: number, prime: number): number {
  let inverse = 1;
  for (let exponent = prime - 2, power = value; exponent > 0; exponent >>= 1, power = (power * power) % prime)
    if (exponent & 1) inverse = (inverse * power) % prime;
  return inverse;
}

/** Non-negative integers that are known modulo `modulus`. */
export interface Congruences {
  values: bigint[];
  modulus: bigint;
}

/** Multiplies the modulus by `prime`, given the residue of each value, of either sign. */
export function addResidues(known: Congruences, residues: Iterable<number>, prime: number): void {
  const { values, modulus } = known;
  const bigPrime = BigInt(prime);
  const inverse = invertModulo(Number(modulus % bigPrime), prime);
  let k = 0;
  for (const residue of residues) {
    const digit = (((residue - Number(values[k] % bigPrime)) * inverse) % prime) + prime;
    values[k++] += modulus * BigInt(digit % prime);
  }
  known.modulus *= bigPrime;
}
