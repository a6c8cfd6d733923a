package io.leasewatch.cli.account;

import io.leasewatch.adapters.Configuration;
import io.leasewatch.core.UserError;
import io.leasewatch.core.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which accounts, Regions and stack a command is for. */
final class PlaceOptions {
    @Option(
            names = "--stack",
            order = 100,
            paramLabel = "NAME",
            description = "The name of the deployed leasewatch stack. Default: LEASEWATCH_STACK.")
    private @Nullable String stack;

    @Option(
            names = "--table",
            order = 101,
            paramLabel = "NAME",
            description = "The stack's DynamoDB table, instead of --stack. Default: LEASEWATCH_TABLE.")
    private @Nullable String table;

    @Option(
            names = "--region",
            order = 102,
            split = ",",
            paramLabel = "REGION",
            description = "The AWS Region. Default: AWS_REGION, or your AWS profile's.")
    private @Nullable List<String> regions;

    @Option(
            names = "--profile",
            order = 103,
            split = ",",
            paramLabel = "PROFILE",
            description = "The AWS profile. Default: your usual credentials.")
    private @Nullable List<String> profiles;

    @Option(
            names = "--account",
            order = 104,
            split = ",",
            paramLabel = "ID",
            description =
                    "The AWS account in which to assume the role. With no role, your credentials must be this account's.")
    private @Nullable List<String> accounts;

    @Option(
            names = "--assume-role",
            order = 105,
            paramLabel = "NAME",
            description = "The name of an IAM role to assume in each account.")
    private @Nullable String role;

    /** @throws UserError if the options don't fit together */
    Places places(Map<String, String> environment) {
        check();
        Map<String, String> variables = new HashMap<>(environment);
        if (table != null) {
            variables.put(Account.TABLE, table);
        }
        if (stack != null) {
            variables.put(Account.STACK, stack);
            variables.remove(Account.TABLE);
        }
        Configuration configuration = Configuration.from(variables);
        List<Login> logins = new ArrayList<>();
        for (String profile : orDefault(profiles)) {
            for (String account : orDefault(accounts)) {
                logins.add(new Login(
                        configuration,
                        profile,
                        account,
                        role,
                        orDefault(regions).get(0)));
            }
        }
        return new Places(configuration, logins, orDefault(regions), typed());
    }

    private void check() {
        if (stack != null && table != null) {
            throw new UserError("--stack and --table both name the table; give one of them");
        }
        require("--stack", listOf(stack), ".+", "a stack's name");
        require("--table", listOf(table), ".+", "a table's name");
        require("--profile", profiles, ".+", "a profile's name");
        require("--region", regions, "[a-z]+(-[a-z]+)+-\\d+", "a Region; write it like eu-west-1");
        require("--account", accounts, "\\d{12}", "an account; give its 12 digits");
        require(
                "--assume-role",
                listOf(role),
                "[\\w+=,.@/-]{1,512}",
                "a role's name; give the name, and the accounts with --account");
        if (accounts != null && orDefault(profiles).size() > 1) {
            throw new UserError("each profile is an account already; give several profiles, or one with --account");
        }
        if (orDefault(accounts).size() > 1 && role == null) {
            throw new UserError(
                    "several accounts need a role in each; add --assume-role NAME, or give a --profile for each instead");
        }
    }

    /** An empty value is most often a shell variable that was never set, and must not fall back on another place. */
    private static void require(String option, @Nullable List<String> values, String form, String what) {
        if (values == null) {
            return;
        }
        if (values.isEmpty() || values.stream().anyMatch(String::isBlank)) {
            throw new UserError(option + " is empty; give it a value, or leave it out");
        }
        for (String value : values) {
            if (!value.matches(form)) {
                throw new UserError(option + " " + Words.quote(value) + " is not " + what);
            }
        }
    }

    /** The options that choose accounts and Regions, as they were typed. */
    private String typed() {
        return typed("--profile", profiles)
                + typed("--account", accounts)
                + typed("--assume-role", listOf(role))
                + typed("--region", regions);
    }

    private static String typed(String option, @Nullable List<String> values) {
        return values == null
                ? ""
                : " " + option + " " + values.stream().map(Words::forShell).collect(Collectors.joining(","));
    }

    private static @Nullable List<String> listOf(@Nullable String value) {
        return value == null ? null : List.of(value);
    }

    private static List<@Nullable String> orDefault(@Nullable List<String> values) {
        return values == null ? Collections.singletonList(null) : new ArrayList<>(new LinkedHashSet<>(values));
    }
}
