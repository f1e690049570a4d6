import { factsSchema, isLive, type LiveFacts } from '../../core/guard/facts';
import { conversationFile } from '../../core/guard/files';
import { currentLimits, joinReadings, type PlanReading } from '../../core/guard/plan';
import { readGuardFile } from './folder';
import { dataFolders, readingsIn } from './kept';

export function readLiveFacts(configFolder: string, sessionId: string, now: number): LiveFacts | undefined {
  const facts = readGuardFile(configFolder, conversationFile(sessionId, 'facts'), factsSchema);
  return isLive(facts, now) ? facts : undefined;
}

/** Each change of the plan's percentages, oldest first: at most five weeks and 3,000 readings. */
export const readPlanHistory = (configFolder: string): PlanReading[] =>
  dataFolders(configFolder).map(readingsIn).reduce(joinReadings);

/** Readings that were kept from a removed guard are only history, since nothing renews them. */
export const readPlanLimits = (configFolder: string, now: number): PlanReading[] =>
  currentLimits(readingsIn(dataFolders(configFolder)[1]), now);
