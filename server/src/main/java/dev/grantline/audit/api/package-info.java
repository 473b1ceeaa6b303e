/** The HTTP API, its client, and the page. */
@NullMarked
package dev.grantline.audit.api;

import org.jspecify.annotations.NullMarked;
