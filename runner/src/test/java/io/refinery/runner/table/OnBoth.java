package io.refinery.runner.table;

import io.refinery.testing.DatabaseServer;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A test that runs once for each database. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(DatabaseServer.Product.class)
@interface OnBoth {}
