import type { ComponentChildren } from 'preact';
import { Scroll } from '../ui/controls.tsx';

/** The children are its rows. */
export function Table({
  label,
  headings,
  children,
}: {
  label: string;
  headings: string[];
  children: ComponentChildren;
}) {
  return (
    <Scroll label={label}>
      <table>
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </Scroll>
  );
}
