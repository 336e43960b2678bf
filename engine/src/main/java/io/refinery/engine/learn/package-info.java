/**
 * Finds steps from examples of what they should make.
 *
 * <p>A result is a row of pieces and fixed text. {@code TextPieces}, {@code NumberPieces} and
 * {@code DatePieces} propose pieces, {@code ConcatenationSearch} finds the cheapest rows of them
 * that spell every example, and {@code BranchSearch} parts the examples where no one row does.
 * Costs stand for how unlikely a person is to have meant something.
 */
package io.refinery.engine.learn;
