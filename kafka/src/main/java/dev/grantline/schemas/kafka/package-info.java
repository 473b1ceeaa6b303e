/** Topics, and the ways in which every role creates, checks and reads them. */
@NullMarked
package dev.grantline.schemas.kafka;

import org.jspecify.annotations.NullMarked;
