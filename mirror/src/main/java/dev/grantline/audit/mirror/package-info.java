/** A copy of the trail for consumers that use a Schema Registry. Nothing else depends on it. */
@NullMarked
package dev.grantline.audit.mirror;

import org.jspecify.annotations.NullMarked;
