import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { type ChartMarks, classesOf, GLYPHS } from '../../../charts/marks.ts';
import { useDocument } from '../documents.ts';
import { Wait } from '../parts.tsx';

/** The first of these that exists is scrolled into view. */
const FOCUS = ['.refused>text:last-of-type', '.region:has(.last) .current', '.current'];
const MARGIN_PX = 40;

export function Drawing({ id, marks }: { id: string; marks: ChartMarks }) {
  const { data, error } = useDocument<{ svg: string }>('chart', { id });
  const box = useRef<HTMLElement>(null);
  // The SVG is Interlock's own, with its text escaped, and is parsed as XML.
  const svg = useMemo(() => data && new DOMParser().parseFromString(data.svg, 'image/svg+xml').documentElement, [data]);

  useLayoutEffect(() => {
    if (!svg || !box.current) return;
    box.current.style.setProperty('--width', `${svg.getAttribute('width')}px`);
    if (svg.parentNode !== box.current) box.current.replaceChildren(svg);
    for (const element of svg.querySelectorAll('[data-state], [data-transition]')) {
      const wanted: string[] = classesOf(
        marks,
        element.getAttribute('data-state') ?? element.getAttribute('data-transition') ?? '',
      );
      for (const mark of Object.keys(GLYPHS)) element.classList.toggle(mark, wanted.includes(mark));
    }
    const focus = FOCUS.map((selector) => svg.querySelector(selector))
      .find(Boolean)
      ?.getBoundingClientRect();
    const frame = box.current.getBoundingClientRect();
    if (focus && (focus.top < frame.top + MARGIN_PX || focus.bottom > frame.bottom - MARGIN_PX))
      box.current.scrollTop += (focus.top + focus.bottom - frame.top - frame.bottom) / 2;
    if (focus && (focus.left < frame.left || focus.right > frame.right))
      box.current.scrollLeft += (focus.left + focus.right - frame.left - frame.right) / 2;
    // The caption names the event, so a chart that a person has scrolled stays put until the cursor moves.
  }, [svg, marks.caption]);

  return data ? (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <figure class="drawing scrolls" ref={box} tabIndex={0} aria-label="Chart" />
  ) : (
    <Wait error={error} />
  );
}
