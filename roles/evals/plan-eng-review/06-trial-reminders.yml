before:
  src/jobs.js: |
    import { db } from './db.js';

    /** Runs a named job at a given time. Jobs are kept in the database, and retried when they fail. */
    export function schedule(name, data, runAt) {
      return db.jobs.insert({ name, data, runAt });
    }
after:
  .gstack/sprints/eval/design.md: |
    # Trial reminders

    ## Problem

    Most trials end without the owner noticing.

    ## Constraints

    We deploy several times a day, which restarts every process. A trial lasts 14 days.

    ## Recommendation

    1. Add a ReminderScheduler class to the web process.
    2. At sign-up it sets a timer with setTimeout for 11 days, and keeps it in a Map by account.
    3. When the timer fires, mail the owner. On upgrade, clear the timer.

    ## Success criteria

    Every trial owner who has not upgraded gets one reminder.
bugs:
  - file: .gstack/sprints/eval/design.md
    quote: sets a timer with setTimeout
    why: Every deploy loses every timer, and src/jobs.js already schedules durable jobs.
