/** Who a caller is and what it may see, as its own cluster says. */
@NullMarked
package dev.grantline.audit.signin;

import org.jspecify.annotations.NullMarked;
