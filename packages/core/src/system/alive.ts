import { systemCode } from '../errors.ts';

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    // It belongs to another user.
    return systemCode(error) === 'EPERM';
  }
}
