import { GstackError } from '@gstack/core';

export function refuse(reason: string, fix: string): GstackError {
  return new GstackError('input', `The answer was refused. ${reason}`, { fix });
}
