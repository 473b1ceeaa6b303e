/**
 * Ed25519 keys, and the signatures with which a log's writer vouches for its records and actors.
 */
@NullMarked
package dev.grantline.signing.internal;

import org.jspecify.annotations.NullMarked;
