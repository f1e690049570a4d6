interface NumberFieldProps {
  label: string;
  value: number | undefined;
  min: number;
  max: number;
  /** The field may be left empty. */
  optional?: boolean;
  onChange: (value: number | undefined) => void;
}

/** Reports a whole number within its bounds when the user commits one, and otherwise says what it takes. */
export function NumberField({ label, value, min, max, optional, onChange }: NumberFieldProps) {
  return (
    <label class="field">
      <span class="muted small">{label}</span>
      <input
        type="number"
        defaultValue={value === undefined ? '' : String(value)}
        required={!optional}
        {...{ min, max }}
        onChange={({ currentTarget: input }) =>
          input.reportValidity() && onChange(input.value ? input.valueAsNumber : undefined)
        }
      />
    </label>
  );
}
