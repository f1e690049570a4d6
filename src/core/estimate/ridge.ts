/** One equation: the sum of `values` times the unknowns at `columns` is `target`, give or take `noise`. */
export interface Equation {
  columns: number[];
  values: number[];
  target: number;
  noise: number;
}

export function residualOf({ columns, values, target }: Equation, solution: Float64Array): number {
  let residual = target;
  for (let term = 0; term < columns.length; term++) {
    residual -= (values[term] as number) * (solution[columns[term] as number] as number);
  }
  return residual;
}

/** Gaussian elimination on the upper triangle of a symmetric, positive definite system whose last column is its right side. */
function solve(rows: Float64Array, size: number): Float64Array {
  const width = size + 1;
  for (let pivot = 0; pivot < size; pivot++) {
    const from = pivot * width;
    for (let row = pivot + 1; row < size; row++) {
      const ratio = (rows[from + row] as number) / (rows[from + pivot] as number);
      if (!ratio) continue;
      for (let column = row; column < width; column++) {
        (rows[row * width + column] as number) -= ratio * (rows[from + column] as number);
      }
    }
  }
  const solution = new Float64Array(size);
  for (let row = size - 1; row >= 0; row--) {
    let rest = rows[row * width + size] as number;
    for (let column = row + 1; column < size; column++) {
      rest -= (rows[row * width + column] as number) * (solution[column] as number);
    }
    solution[row] = rest / (rows[row * width + row] as number);
  }
  return solution;
}

/** Least squares in which each equation counts by its `trust`, and each unknown is expected within its spread of zero. */
export function ridge(equations: Equation[], trust: number[], spreads: number[]): Float64Array {
  const size = spreads.length;
  const width = size + 1;
  const rows = new Float64Array(size * width);
  for (let index = 0; index < size; index++) rows[index * width + index] = (spreads[index] as number) ** -2;
  for (let index = 0; index < equations.length; index++) {
    const { columns, values, target, noise } = equations[index] as Equation;
    const weight = (trust[index] as number) / (noise * noise);
    for (let first = 0; first < columns.length; first++) {
      const row = columns[first] as number;
      const weighted = weight * (values[first] as number);
      (rows[row * width + size] as number) += weighted * target;
      for (let second = first; second < columns.length; second++) {
        (rows[row * width + (columns[second] as number)] as number) += weighted * (values[second] as number);
      }
    }
  }
  // Each pair was added once, on either side of the diagonal.
  for (let row = 1; row < size; row++) {
    for (let column = 0; column < row; column++)
      (rows[column * width + row] as number) += rows[row * width + column] as number;
  }
  return solve(rows, size);
}
