/** Mixed numbers of states, zeros, a repeated and a reversed pair, a constant, one state, and an isolated variable. */
export const mixedTables = {
  stateCounts: [2, 3, 5, 1, 2, 2],
  factors: [
    { variables: [0, 1], table: [0, 2, 0.5, 1, 1, 3] },
    { variables: [1, 0], table: [1, 0.3, 2, 1, 1, 1.5] },
    { variables: [2, 1], table: [1, 2, 3, 0.2, 0, 1, 4, 1, 1, 0.5, 2, 0.7, 1, 1, 2] },
    { variables: [0, 2], table: [1, 2, 1, 0.1, 1, 3, 1, 0.4, 1, 2] },
    { variables: [2], table: [1, 0.5, 0, 2, 1] },
    { variables: [3, 4], table: [0.2, 1] },
    { variables: [2, 3], table: [1, 2, 3, 1, 0.5] },
    { variables: [5], table: [3, 1] },
    { variables: [], table: [7] },
  ],
};
