interface ButtonProps {
  label: string;
  look?: 'button' | 'button primary' | 'link';
  /** It keeps the focus, which a `disabled` attribute would take away. */
  disabled?: boolean;
  onClick: () => void;
}

export const Button = ({ label, look = 'button', disabled, onClick }: ButtonProps) => (
  <button type="button" class={look} aria-disabled={disabled} onClick={disabled ? undefined : onClick}>
    {label}
  </button>
);
