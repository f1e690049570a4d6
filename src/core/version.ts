const partsOf = (version: string): number[] => version.split('.').map((part) => Number.parseInt(part, 10));

export function isAtLeast(version: string | undefined, since: number[]): boolean {
  const parts = version === undefined ? [] : partsOf(version);
  const differing = since.findIndex((part, index) => parts[index] !== part);
  return differing < 0 || (parts[differing] ?? 0) > (since[differing] ?? 0);
}

export const isOlder = (version: string, than: string): boolean => !isAtLeast(version, partsOf(than));
