/** How results are printed: as tables, JSON, CSV or commented YAML. */
@NullMarked
package dev.grantline.cli.internal.output;

import org.jspecify.annotations.NullMarked;
