const logFactorials = [0];

export function computeLogFactorial(n) {
  for (let k = logFactorials.length; k <= n; k++) logFactorials.push(logFactorials[k - 1] + Math.log(k));
  return logFactorials[n];
}

/** log(sum of exp(term)); -Infinity for no terms. */
export function computeLogSum(terms) {
  let max = -Infinity;
  for (const term of terms) if (term > max) max = term;
  if (max === -Infinity) return max;
  let sum = 0;
  // A term below exp(-40) of the maximum is lost to rounding anyway.
  for (const term of terms) if (term > max - 40) sum += Math.exp(term - max);
  return max + Math.log(sum);
}

export const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);
