package io.leasewatch.pages;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.leasewatch.cli.report.Format;
import io.leasewatch.cli.report.Grouping;
import io.leasewatch.cli.terminal.Screen;
import io.leasewatch.core.audit.Report;
import io.leasewatch.core.audit.TaskReport;
import io.leasewatch.core.text.Json;
import io.leasewatch.sandbox.Wait;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The audit of 300 services, as its reader uses it. */
class AuditPageTest {
    private static final String MARKUP = "</script><img src=x onerror=alert(1)> & #=";
    private static final String ROWS = "#rows > details > summary";

    private static Browser browser;
    private static Report report;
    private static Report observed;

    @BeforeAll
    static void start() throws IOException {
        var fleet = new MixedFleet();
        report = MixedFleet.in(fleet.audit(true), MixedFleet.PLACE);
        fleet.tagOwner("staging/test-tax-web", MARKUP);
        observed = MixedFleet.in(fleet.audit(false), MixedFleet.PLACE);
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        browser.close();
    }

    @BeforeEach
    void openThePage() {
        open("audit", report);
    }

    @AfterEach
    void nothingWentWrongInThePage() {
        assertThat(browser.errors()).isEmpty();
    }

    private static void open(String name, Report audit) {
        var page = new StringWriter();
        Format.HTML.write(audit, new Screen(new PrintWriter(page), false));
        browser.open(name, page.toString());
    }

    @Test
    void theFirstScreenHasTheModeTheCoverageAndWhatNeedsAPerson() {
        assertThat(browser.texts("#mode, #observing")).containsExactly("enforce mode");
        assertThat(browser.texts(".tiles b")).containsExactly("3", "18", "12", "510", "120", "60");
        assertThat(browser.texts(".tiles button")).allMatch(tile -> tile.matches("\\d+ tasks .*"));
        assertThat(browser.texts("#coverage").get(0))
                .contains("660 tasks", "540 watched", "checked with Vault", "a changed file", "the task's age");
        assertThat(browser.texts(ROWS).get(0))
                .contains("prod/checkout-api", "payments", "at risk", "db: lease-gone", "not restarted: paused until");
        assertThat(browser.isInView("#rows > details:nth-of-type(2)")).isTrue();
        browser.one(ROWS + " b").click();
        Wait.until("the row to open", () -> browser.texts(".task").size() == 1);
        assertThat(browser.texts(".task").get(0)).contains("leasewatch resume prod/checkout-api");
        browser.screenshot("audit-wide", Browser.WIDE, 1320);
    }

    @Test
    void aPhonesFirstScreenHasEachServiceThatNeedsAPersonWithItsReasonAndCommand() {
        browser.size(Browser.NARROW, 660);

        assertThat(browser.isInView("#urgent")).isTrue();
        assertThat(browser.texts("#urgent .need b")).containsExactly("prod/checkout-api", "prod/orders-worker");
        assertThat(browser.texts("#urgent .need").get(0))
                .contains("is revoked or has expired", "paused by ada")
                .containsOnlyOnce("leasewatch resume");
        assertThat(browser.texts("#urgent code"))
                .hasSize(2)
                .allMatch(command -> command.matches("leasewatch .* --stack leasewatch --region us-east-1"));
    }

    @Test
    void theKeyboardReachesCopyWhichCopiesTheCommand() {
        browser.press(Keys.TAB, Keys.TAB, Keys.ENTER);
        Wait.until("the copy", () -> browser.texts("#urgent button").get(0).equals("Copied"));

        browser.one("#search").sendKeys(Keys.chord(Keys.CONTROL, "v"));
        assertThat(browser.one("#search").getDomProperty("value"))
                .isEqualTo(browser.texts("#urgent code").get(0));
    }

    @Test
    void searchingForEachExactPathOpensThatSecretAlone() {
        List<String> paths = report.tasks().stream()
                .flatMap(task -> task.secrets().stream())
                .flatMap(secret -> secret.sources().stream())
                .map(TaskReport.SourceReport::source)
                .distinct()
                .toList();
        browser.one("#views [value=secret]").click();

        assertThat(paths).hasSizeGreaterThan(60);
        for (String path : paths) {
            browser.paste("#search", path);
            assertThat(browser.texts(ROWS + " b, #rows [open] > summary b")).containsExactly(path);
            assertThat(browser.texts("#rows [open] .member")).as(path).isNotEmpty();
        }
    }

    @Test
    void groupsBySecretAsTheTableDoes() {
        ObjectNode json = Json.MAPPER.valueToTree(report);
        // Some files come from two paths, and some secrets are held by two containers.
        for (int i = 0; i < 40; i += 3) {
            ArrayNode secrets = json.withArray("/tasks/" + i + "/secrets");
            if (i % 2 == 0) {
                secrets.get(0).withArrayProperty("sources").addObject().put("source", "secret/extra");
            } else {
                secrets.add(secrets.get(0)
                        .<ObjectNode>deepCopy()
                        .put("name", "second")
                        .put("verdict", "unknown"));
            }
        }
        Report mixed = MixedFleet.read(json.toString());
        var table = new StringWriter();
        Format.writeTable(mixed, Grouping.SECRET, new Screen(new PrintWriter(table), false));
        List<String> expected = table.toString()
                .lines()
                .skip(1)
                .takeWhile(line -> !line.isEmpty())
                .filter(line -> !line.startsWith(" "))
                .map(line -> asThePageCountsIt(line.split(" {2,}", -1)))
                .toList();

        open("audit-mixed", mixed);
        browser.one("#views [value=secret]").click();
        browser.one("#rows > .more").click();
        List<String> names = browser.texts(ROWS + " > :nth-child(1)");
        List<String> tasks = browser.texts(ROWS + " > :nth-child(2) .badge, " + ROWS + " > :nth-child(5)");

        assertThat(expected).anyMatch(row -> row.contains(" + secret/extra"));
        assertThat(names)
                .containsExactlyElementsOf(expected.stream()
                        .map(row -> row.substring(0, row.indexOf('|')))
                        .toList());
        assertThat(String.join(" ", tasks).replaceAll("( service)s?(, \\d+ not fresh)?", "$1"))
                .isEqualTo(expected.stream()
                        .map(row -> row.substring(row.indexOf('|') + 1))
                        .collect(Collectors.joining(" ")));
    }

    /** From the columns SECRET, SERVICES, AT RISK, STALE, UNKNOWN and FRESH. */
    private static String asThePageCountsIt(String[] cells) {
        return cells[0] + "|" + (cells[2].equals("0") ? "" : "at risk ")
                + Stream.of(cells[3] + " stale ", cells[4] + " unknown ", cells[5] + " fresh ")
                        .filter(count -> !count.startsWith("0"))
                        .collect(Collectors.joining())
                + cells[1] + " service";
    }

    @Test
    void theAddressKeepsTheFiltersAndTheViewThroughReloadAndBack() {
        browser.one("button[value=stale]").click();
        browser.one("#views [value=secret]").click();
        List<String> before = browser.texts(ROWS + " b");
        browser.one("#search").sendKeys("gateway");

        browser.reload();
        assertThat(browser.texts(ROWS + " b")).containsExactly("secret/shared/payment-gateway");
        assertThat(browser.one("#search").getDomProperty("value")).isEqualTo("gateway");

        browser.back();
        Wait.until(
                "the rows from before the search",
                () -> browser.texts(ROWS + " b").equals(before));
        assertThat(browser.texts("[aria-pressed=true]")).hasSize(2).last().isEqualTo("By secret");
    }

    @Test
    void theUnwatchedVaultUsersHaveATileAndTheOneTag() {
        browser.one("button[value=unwatched]").click();

        assertThat(browser.texts("#tag code")).containsExactly("leasewatch.change-mode=restart");
        assertThat(browser.texts("#unwatched .row")).isNotEmpty().allMatch(row -> row.contains("seems to use Vault"));
        browser.screenshot("audit-unwatched", Browser.WIDE, 1000);
    }

    @Test
    void aServiceOfTheSameNameInAnotherPlaceHasItsOwnRowAndCommand() {
        open(
                "audit-places",
                MixedFleet.in(
                        MixedFleet.read(Json.write(report).replaceAll("arn:aws:ecs:[^/]+:task/", "task/")),
                        MixedFleet.PLACE,
                        MixedFleet.OTHER_PLACE));
        browser.screenshot("audit-places", Browser.WIDE, 1200);
        assertThat(browser.texts(ROWS + " b"))
                .contains("prod/checkout-api (123456789012 us-east-1)", "prod/checkout-api (210987654321 eu-west-1)");

        browser.one("#place option[value^='2109']").click();
        assertThat(browser.texts("#urgent code"))
                .hasSize(2)
                .allMatch(command -> command.endsWith("--region eu-west-1 --account 210987654321"));
        assertThat(browser.texts("#urgent h2").get(0)).contains("2 of 4 services");
    }

    @Test
    void aWarningOnEveryServiceIsSaidOnceAndMarksNoRow() {
        ObjectNode json = Json.MAPPER.valueToTree(report);
        json.path("tasks").forEach(task -> task.withArrayProperty("warnings").add("its tag is not checked"));
        json.withArray("/tasks/0/warnings").add("its Agent has stopped");
        open("audit-warnings", MixedFleet.read(json.toString()));

        assertThat(browser.texts("#coverage").get(0)).contains("Warning for 240 of 240 services");
        assertThat(browser.texts(ROWS))
                .filteredOn(row -> row.contains("warning"))
                .hasSize(1);
    }

    @Test
    void tilesAndFiltersNarrowTheRows() {
        browser.one("button[value=at-risk]").click();
        assertThat(browser.texts(ROWS + " b")).containsExactly("prod/checkout-api", "prod/orders-worker");

        browser.one("#owned-by option[value=fulfilment]").click();
        assertThat(browser.texts(ROWS + " b")).containsExactly("prod/orders-worker");

        browser.one("#search").sendKeys("no such thing");
        assertThat(browser.texts("#rows")).containsExactly("No checked task matches.");
    }

    @Test
    void theViewBySecretLeadsToTheServicesThatHoldIt() {
        browser.one("#views [value=secret]").click();
        browser.screenshot("audit-by-secret", Browser.WIDE, 1400);
        assertThat(browser.texts(ROWS))
                .anyMatch(row -> row.matches("secret/shared/payment-gateway 12 stale.* 6 services.*"))
                .as("the certificate of a task whose lease is gone")
                .noneMatch(row -> row.startsWith("pki/issue/checkout") && row.contains("stale"));

        browser.one("a[href*='payment-gateway']").click();
        Wait.until("the secret's row", () -> browser.texts(".linked .member").size() == 6);
        browser.one(".linked .member a[href*='staging%2Ftest-billing']").click();
        Wait.until(
                "the service's row",
                () -> browser.texts(".linked > summary b").equals(List.of("staging/test-billing-gateway")));
    }

    @Test
    void aLinkOpensARowThatIsFarDownTheList() {
        String page = browser.address();
        browser.visit(page + "#service=staging/test-tax-worker");

        assertThat(browser.texts(".linked > summary b")).containsExactly("staging/test-tax-worker");
        assertThat(browser.isInView(".linked .task")).isTrue();

        browser.visit(page + "#service=prod/gone");
        assertThat(browser.texts("#rows .empty")).singleElement().asString().contains("prod/gone");
    }

    @Test
    void observeModeIsSaidAndIsNotCalledAPause() {
        open("audit-observing", observed);

        assertThat(browser.texts("#mode, #observing")).hasSize(2).allMatch(text -> text.contains("bserve mode"));
        assertThat(browser.texts("#rows").get(0))
                .contains("not restarted: observe mode")
                .doesNotContain("paused");
    }

    @Test
    void markupInATagStaysTextAndSurvivesALink() {
        open("audit-observing", observed);
        browser.one("#views [value=owner]").click();
        browser.screenshot("audit-by-owner", Browser.WIDE, 1400);
        browser.one("summary > a[href*=onerror]").click();
        browser.visit(browser.address());

        assertThat(browser.texts(".linked > summary b")).containsExactly(MARKUP);
        assertThat(browser.texts("img")).isEmpty();
    }

    @Test
    void everyViewFitsAPhone() {
        browser.screenshot("audit-narrow", Browser.NARROW, 2400);
        for (String view : List.of("service", "secret", "owner")) {
            browser.one("#views [value=" + view + "]").click();
            assertThat(browser.scrollsSideways()).as(view).isFalse();
        }
    }

    @Test
    void paperHasEveryServiceAndNoControls() {
        assertThat(browser.texts(ROWS)).hasSize(50);

        browser.print("audit");
        browser.media("print");

        assertThat(browser.texts(ROWS + ", #unwatched .row")).hasSize(300);
        assertThat(browser.texts("input, select, .more, #views")).isEmpty();
    }
}
