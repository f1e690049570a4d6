import type { Conversation } from '../conversation/conversation';
import type { ContextTree } from './nodes';
import { capOutput, clearResults, compactAt } from './policies';
import { settingsFor } from './policy-settings';
import { type Rule, replay } from './replay';
import { treeOf } from './tree';
import type { Policy, WhatIf } from './types';

function ruleOf(policy: Policy, { main }: Conversation): Rule {
  if (policy.kind === 'compactAt') return compactAt(policy, main);
  return policy.kind === 'clearResults' ? clearResults(policy) : capOutput(policy);
}

/** Several replays can share one `tree`. */
export function whatIf(conversation: Conversation, policy: Policy, tree: ContextTree = treeOf(conversation)): WhatIf {
  const result = replay(tree, ruleOf(policy, conversation), conversation.options.models);
  return { policy, ...result, settings: settingsFor(policy) };
}
