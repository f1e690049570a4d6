import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** An element's width, which is 0 until it is laid out. */
export function useWidth() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    // A hidden page has no width, and needs no redrawing for it.
    const measure = () => element.clientWidth && setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}

/** Changes with the theme, which the editor applies as variables on the root and classes on the body. */
export function useThemeVersion(): number {
  const [version, setVersion] = useState(0);
  useLayoutEffect(() => {
    const observer = new MutationObserver(() => setVersion((last) => last + 1));
    observer.observe(document.documentElement, { attributeFilter: ['style'] });
    observer.observe(document.body, { attributeFilter: ['class'] });
    return () => observer.disconnect();
  }, []);
  return version;
}

/** A canvas cannot use CSS variables. */
export const themeValue = (name: string): string => getComputedStyle(document.body).getPropertyValue(`--${name}`);
