package dev.grantline.rules.evaluator.internal;

/** How much is worked out. Tables that were filled under one are of no use under the other. */
public enum EvaluationScope {
  WHOLE,
  /** Who has access. That depends on grants and referrers alone, so nothing else is kept. */
  TRAIL
}
