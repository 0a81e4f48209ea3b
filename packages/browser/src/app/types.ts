/** Where the app under test comes from: exactly one of `start`, `static` and `url`. */
export interface AppSpec {
  /** Commands run here, and `static` is relative to it. */
  folder: string;
  start?: string;
  static?: string;
  url?: string;
  build?: string;
  /** The path that a static folder is served under, for a site built for `/docs/`. */
  mount?: string;
  /** Whether a static folder answers unknown paths with its index page. Unset, it is worked out. */
  spa?: boolean;
  /** Where to begin. */
  pages?: string[];
  /** The path of a flow that logs in. */
  login?: string;
  /** The path of a state saved by `browse state save`. */
  state?: string;
  /** How long `start` may take to answer. */
  readyMs?: number;
  /** When the whole run is given up: its builds, its start and its browser. */
  endsAt?: number;
  env?: NodeJS.ProcessEnv;
}

export interface Server {
  /** The first page. */
  url: string;
  /** Throws, with the server's output, when it has ended by itself. */
  assertAlive(): void;
  stop(): Promise<void>;
}

export type Progress = (line: string) => void;

/** Gives the app to compare with, for as long as `use` runs. It is called only when that is needed. */
export type BaseApp = <T>(use: (app: AppSpec) => Promise<T>) => Promise<T>;
