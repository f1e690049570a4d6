interface ToggleGroupProps<Value extends string> {
  label: string;
  /** Each value with its name. */
  names: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

export function ToggleGroup<Value extends string>({ label, names, value, onChange }: ToggleGroupProps<Value>) {
  return (
    <fieldset class="toggle-group" aria-label={label}>
      {(Object.keys(names) as Value[]).map((key) => (
        <button key={key} type="button" aria-pressed={key === value} onClick={() => onChange(key)}>
          {names[key]}
        </button>
      ))}
    </fieldset>
  );
}
