/**
 * Breaks things under real processes. Each test ends with {@link
 * dev.grantline.cli.faults.ExpectedOutcome}. Those tagged {@code slow} run with {@code -Pfaults}.
 */
package dev.grantline.cli.faults;
