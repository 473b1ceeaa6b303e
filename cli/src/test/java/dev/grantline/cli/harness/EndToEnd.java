package dev.grantline.cli.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Supplies {@link Installation} and {@link TestCluster} parameters. They last as long as what asked
 * for them: one test, or the whole class if a {@code @BeforeAll} method did. The servers behind
 * them are started once for all classes. A test that takes a hub also needs
 * {@code @NeedsKubernetes}.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(EndToEndExtension.class)
@Timeout(300)
public @interface EndToEnd {}
