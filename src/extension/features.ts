import { setImmediate as nextTurn } from 'node:timers/promises';
import { Advisor } from './advice/advisor';
import { registerAdvice } from './advice/register';
import type { App, GaugeApp } from './app';
import { registerDashboard } from './dashboard/register';
import { registerEstimate } from './estimate/register';
import { registerGuard } from './guard/register';

const FEATURES = [registerDashboard, registerAdvice, registerEstimate, registerGuard];

export async function addFeatures(gaugeApp: GaugeApp): Promise<void> {
  const { context, gauge, settings, log } = gaugeApp;
  const app: App = { ...gaugeApp, advisor: new Advisor(context, gauge, settings, log) };
  context.subscriptions.push(app.advisor);
  for (const register of FEATURES) {
    await nextTurn();
    context.subscriptions.push(register(app));
  }
  gauge.announce();
}
