/** Lists a cluster once, and says which permissions are used, unused or missing. */
@NullMarked
package dev.grantline.scan.internal;

import org.jspecify.annotations.NullMarked;
