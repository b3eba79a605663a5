// From what the operator typed to the terms of a grant, or to a refusal.
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { providerNamed } from "../agents/occupants.js";
import type { Team } from "../agents/team.js";
import { commitAt } from "../checkout/worktree.js";
import type { Grant, Offer } from "../room/workers/types.js";
import { bareName } from "../shared/names.js";
import { checkoutOf, pathOnMachine, withHome } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { quoted } from "../shared/text.js";
import { visible } from "../shared/texts/file-lists.js";
import { offerText } from "../shared/texts/worker-text.js";

export interface Terms {
  readonly member: string;
  readonly providers: readonly string[];
  readonly model?: readonly string[] | undefined;
  readonly repo?: string | undefined;
  /** The teammate whose machine runs them. */
  readonly on?: string | undefined;
}

const wordsIn = (given: readonly string[]): string[] => given.flatMap((each) => each.split(/[\s,]+/).filter(Boolean));

function providersIn(terms: Terms, named: (spelling: string) => string): Grant["providers"] {
  const providers = new Map(wordsIn(terms.providers).map((each): [string, string[]] => [named(each), []]));
  const [first] = providers.keys();
  if (!first) throw new Refusal("Name the providers that its workers may be, as in: grant claude codex", true);
  for (const entry of terms.model ?? []) {
    const [, target, list = ""] = /^(?:([^=]*)=)?(.*)$/s.exec(entry)!;
    if (target === undefined && providers.size > 1)
      throw new Refusal(`Say whose model that is, as in: --model ${first}=MODEL`, true);
    const models = providers.get(target === undefined ? first : named(target));
    if (!models) throw new Refusal(`--model names ${target}, which is not among the grant's providers. Add it.`, true);
    const words = wordsIn([list]);
    if (words.length === 0 || words.some((word) => /^-|\p{C}/u.test(word)))
      throw new Refusal(`${quoted(list)} cannot be a model. Write its name as the CLI's --model takes it.`, true);
    models.push(...words);
  }
  return Object.fromEntries(providers);
}

/** A worktree of the room stands for the checkout that it came from. */
export async function repositoryOf({ site }: Team, folder: string): Promise<string> {
  const checkout = checkoutOf(folder);
  return (await site.room.worktrees()).find(({ path }) => path === checkout)?.origin ?? checkout;
}

/** The machine checks each order against its offers itself. This only tells the operator early. */
function termsOn(terms: Terms, offers: readonly Offer[]): Pick<Grant, "providers" | "repository"> {
  const { on, repo } = terms;
  if (offers.length === 0) throw new Refusal(`${on}'s machine hosts no workers. Ask them to run: worker host PROVIDER`);
  const [offer, other] = offers.filter(
    ({ repository }) =>
      repo === undefined || [repository, pathOnMachine(repository), basename(repository)].includes(repo),
  );
  const listed = `${on}'s machine offers ${offers.map(offerText).join("; ")}`;
  if (!offer || other) throw new Refusal(`${listed}. Choose one with --repo.`, true);
  const providers = providersIn(terms, (spelling) => spelling.toLowerCase());
  const isOffered = ([provider, models]: [string, readonly string[]]): boolean =>
    Object.hasOwn(offer.providers, provider) && models.every((model) => offer.providers[provider]!.includes(model));
  if (!Object.entries(providers).every(isOffered)) throw new Refusal(`${listed}. Grant no other provider or model.`);
  return { providers, repository: offer.repository };
}

export async function termsOf(team: Team, terms: Terms, cwd: string): Promise<Pick<Grant, "providers" | "repository">> {
  if (terms.on !== undefined) return termsOn(terms, await team.site.room.offersOf(terms.on));
  const providers = providersIn(terms, (spelling) => providerNamed(spelling, team.site.providers).name);
  const own = team.seats.find(({ name }) => name === bareName(terms.member))?.occupant.cwd ?? team.site.cwd;
  const folder = terms.repo === undefined ? own : resolve(cwd, withHome(terms.repo));
  if (!existsSync(folder)) throw new Refusal(`There is no folder ${visible(folder)}. Name a repository with --repo.`);
  const repository = await repositoryOf(team, folder);
  if (await commitAt(repository)) return { providers, repository };
  throw new Refusal(`A worker starts from a commit, and ${visible(repository)} has none. Commit there, or use --repo.`);
}
