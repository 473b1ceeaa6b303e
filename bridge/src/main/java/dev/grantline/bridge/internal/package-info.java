/** What the command line needs of the bridge, beyond its public classes. */
@NullMarked
package dev.grantline.bridge.internal;

import org.jspecify.annotations.NullMarked;
