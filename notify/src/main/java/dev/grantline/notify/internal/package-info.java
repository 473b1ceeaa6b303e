/** Delivers the alerts of Kafka to a webhook, a chat or Alertmanager. Start at {@code Notifier}. */
@NullMarked
package dev.grantline.notify.internal;

import org.jspecify.annotations.NullMarked;
