import {
  type CheckOf,
  type Context,
  commandFor,
  currentSprint,
  type Dismissal,
  documentId,
  documentRoleOf,
  type Finding,
  GstackError,
  maskSecrets,
  openFindings,
  type Written,
} from '@gstack/core';
import { judgeAnswer, judgeDocument, type Piece, pageText, planBrief, planReviewText } from '@gstack/sprint';

export interface Conclusion {
  summary: string;
  findings: Finding[];
  dismissed: Pick<Dismissal, 'id' | 'reason'>[];
  details?: Record<string, unknown>;
}

/** What one answer covers. */
export interface Part {
  /** Masked. Undefined when there is nothing new to read, and the files only wait for findings to close. */
  text: string | undefined;
  files: string[];
  /** The files that are named and not shown. */
  summarised: string[];
  record(conclusion: Conclusion): Promise<{ record?: Written }>;
}

/** The pages of the brief that `gstack brief` would give. */
export function partsOf(context: Context, check: CheckOf<'role'>, all: boolean): Part[] {
  const how = 'independent';
  const role = documentRoleOf(context.policy, check);
  if (role) {
    const sprint = currentSprint(context)?.name;
    if (!sprint || !documentId(context, sprint, role.writes)) {
      throw new GstackError('state', `there is no ${role.writes} to review yet, and a reviewer writes none`, {
        fix: commandFor(context, `brief ${check.id}`),
      });
    }
    const record: Part['record'] = (conclusion) =>
      judgeDocument(context, check, role, { ...conclusion, sprint, how })();
    return [{ text: maskSecrets(planReviewText(context, check, role)), files: [], summarised: [], record }];
  }

  const brief = planBrief(context, check, { all });
  const pathsOf = (pieces: Piece[]) => [...new Set(pieces.map(({ file }) => file.path))];
  return brief.pages
    .filter(({ pieces }) => pieces.length > 0)
    .map((page) => {
      const pieces = page.pieces.map(masked);
      // To ask again about unchanged code would only be to roll the dice until a finding goes away.
      const isNew = pieces.some(({ file }) => file.start !== file.to);
      return {
        text: isNew ? maskSecrets(pageText(context, check, brief, { ...page, pieces })) : undefined,
        files: pathsOf(pieces),
        summarised: pathsOf(pieces.filter(({ summarised }) => summarised)),
        record({ details, dismissed, ...answer }) {
          // Every part lists the open findings, and another part may have dismissed one already.
          const open = dismissed.filter(({ id }) =>
            openFindings(context, check).some((each) => each.id === id),
          );
          return judgeAnswer(context, check, {
            read: pieces,
            answer: { ...answer, dismissed: open },
            how,
            details,
          })();
        },
      };
    });
}

/** Some files are secret by their name, which the whole page's text would not tell. */
function masked(piece: Piece): Piece {
  const [heading, ...body] = piece.text.split('\n');
  return { ...piece, text: `${heading}\n${maskSecrets(body.join('\n'), piece.file.path)}` };
}
