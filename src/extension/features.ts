import { Advisor } from './advice/advisor';
import { registerAdvice } from './advice/register';
import type { App, GaugeApp } from './app';
import { registerDashboard } from './dashboard/register';
import { registerEstimate } from './estimate/register';
import { shareFocus } from './guard/focus';
import { offerGuardAfterPaste } from './guard/offer';
import { registerGuard } from './guard/register';

const FEATURES = [registerDashboard, registerAdvice, registerEstimate, registerGuard, offerGuardAfterPaste, shareFocus];

export function addFeatures(gaugeApp: GaugeApp): void {
  const { context, gauge, settings, log } = gaugeApp;
  const app: App = { ...gaugeApp, advisor: new Advisor(context, gauge, settings, log) };
  context.subscriptions.push(app.advisor, ...FEATURES.map((register) => register(app)));
  gauge.announce();
}
