/**
 * Loads the eigenvalue solver, and gives a function for the largest eigenvalue of an influence matrix, signed or not.
 * Entry (w, u) is a covariance over the variance of w, so the matrix is similar to the geometric mean of itself and
 * its transpose, which is symmetric.
 */
export async function loadEigenvalueSolver(): Promise<(rows: readonly ArrayLike<number>[]) => number> {
  const { EigenvalueDecomposition } = await import("ml-matrix");
  return (rows) => {
    if (rows.length < 2) return 0;
    const symmetric = rows.map((row, w) =>
      rows.map((other, u) => Math.sign(row[u] + other[w]) * Math.sqrt(Math.abs(row[u] * other[w]))),
    );
    return Math.max(...new EigenvalueDecomposition(symmetric, { assumeSymmetric: true }).realEigenvalues);
  };
}
