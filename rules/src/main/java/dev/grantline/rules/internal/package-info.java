/** Forms of selectors and grants that are cheap to ask, however large. Not offered to others. */
@NullMarked
package dev.grantline.rules.internal;

import org.jspecify.annotations.NullMarked;
