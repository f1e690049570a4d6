/** Gives nothing where `action` throws. For what may be missing, or is only a shortcut. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
