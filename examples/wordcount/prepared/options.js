import { parseArgs } from 'node:util';

export function options(args) {
  const { values } = parseArgs({ args, options: { format: { type: 'string' }, top: { type: 'string' } } });
  return { format: values.format ?? 'table', top: Number(values.top ?? 10) };
}
