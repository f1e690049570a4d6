import * as vscode from 'vscode';
import { describeAdvice, describeOffer } from '../../core/advice/describe';
import type { HostMessage, Now } from '../../core/dashboard/host-messages';
import type { ViewRequest } from '../../core/dashboard/page-messages';
import { type PasteSize, quotePaste } from '../../core/dashboard/paste-quote';
import { currentLimits } from '../../core/guard/plan';
import { statusOf } from '../../core/status';
import { oneLine } from '../../core/text';
import type { PastConversation } from '../../sessions/dashboard/feed';
import type { App } from '../app';
import { describeAbsence } from '../tooltip';

const { t } = vscode.l10n;

/** What a page has asked for. It outlives the updater, which ends whenever the page is hidden. */
export interface PageState {
  request?: ViewRequest;
  /** A conversation chosen from the history, in place of the followed one. */
  pastPath?: string;
  past?: PastConversation;
  paste?: PasteSize;
}

export function shownFor({ gauge }: App, { past, pastPath }: PageState) {
  if (pastPath === undefined) return gauge.followed;
  return past?.path === pastPath ? { ...past, complete: true } : undefined;
}

function nowOf(app: App, state: PageState): Now | undefined {
  const { gauge, advisor } = app;
  const { paste } = state;
  const shown = shownFor(app, state);
  if (!shown) return undefined;
  const { path, snapshot, client, complete } = shown;
  const pricing = gauge.pricing();
  const status = statusOf(snapshot, client, pricing);
  return {
    path,
    title: snapshot.title,
    folder: snapshot.cwd,
    status,
    complete,
    badLines: snapshot.badLines ?? 0,
    advice: (advisor.about?.path === path ? advisor.standing : []).map((advice) => ({
      kind: advice.kind,
      text: describeAdvice(advice, t),
      warning: advice.warning,
      offers: advice.offers.map((offer) => ({ ...offer, label: describeOffer(offer.id, t) })),
    })),
    planLimits: currentLimits(shown.guard.planLimits, pricing.now),
    paste: paste && quotePaste(snapshot.main, paste, status.context, pricing),
  };
}

export function nowMessage(app: App, state: PageState): HostMessage {
  const { absence: why, configFolder } = app.gauge;
  const past = state.pastPath !== undefined;
  const absence = why && !past ? oneLine(describeAbsence(why, configFolder), 1000) : undefined;
  return { type: 'now', at: Date.now(), past, now: nowOf(app, state), absence };
}
