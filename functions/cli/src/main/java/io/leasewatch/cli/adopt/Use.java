package io.leasewatch.cli.adopt;

import java.util.function.Supplier;

/**
 * One stanza's use of a template.
 *
 * @param place where the stanza is, for a refusal
 * @param saved the template's text as it is saved now
 * @param target asked for only if the template needs a sources file, since it may refuse
 */
record Use(String place, String saved, Template template, String destination, Supplier<Target> target, Agent agent) {}
