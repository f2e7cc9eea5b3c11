import re

import numpy as np
import pytest
from matplotlib.figure import Figure

from nntoolbox.matlab.graphics.access import coordinates
from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.graphics.objects import Root
from nntoolbox.matlab.values.bases import Opaque
from nntoolbox.porter import ScriptError


@pytest.fixture
def drawn(run, monkeypatch):
    """Run a script, and return the Matplotlib axes of each figure that it leaves."""
    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure.axes))

    def drawn(source):
        run(source)
        return figures

    return drawn


def labels_of(artists):
    return [artist.get_text() for artist in artists]


def test_lines_styles_and_labels(drawn):
    [[ax]] = drawn(r"""
        plot(1:3, [4 5 6], 'r--o', 1:2, [7 8], 'LineWidth', 2); grid on
        title({'R^2', '\alpha costs $5 or $6'}); xlabel('x')
        legend('a', 'b', 'Location', 'NorthWest')
        axis([0 4 -inf 9]); set(gca, 'XTick', 1:2, 'XTickLabel', {'one', 'two'})
    """)
    first, second = ax.lines
    assert first.get_xydata().tolist() == [[1, 4], [2, 5], [3, 6]]
    assert (first.get_color(), first.get_linestyle(), first.get_marker()) == ((1, 0, 0), "--", "o")
    assert (second.get_linewidth(), second.get_color()) == (2, (0, 0.447, 0.741))
    assert ax.get_title() == "R²\nα costs \\$5 or \\$6"
    assert [label.get_text() for label in ax.get_legend().texts] == ["a", "b"]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["one", "two"]
    assert (*ax.get_xlim(), ax.get_ylim()[1]) == (0, 4, 9)


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("plot(1:3); plot(1:2)", 1),
        ("plot(1:3); hold on; plot(1:2); plot(1)", 3),
        ("hold; plot(1:3); plot(1:2); hold off", 2),
        ("plot(ones(4, 3))", 3),
        ("plot(1:3, ones(4, 3))", 4),
        ("plot(1, [1 2])", 2),
        ("plot([], [])", 0),
        ("h = plot(ones(2)); delete(h(1))", 1),
        ("plot(1:3); line([0 1], [1 0]); yline(2)", 3),
    ],
)
def test_how_many_lines_are_left(drawn, source, lines):
    [[ax]] = drawn(source)
    assert len(ax.lines) == lines


def test_a_pies_legend_names_each_slice(drawn):
    [[ax]] = drawn("pie([1 2 3]); legend('a', 'b', 'c')")
    key = ax.get_legend()
    assert [label.get_text() for label in key.texts] == ["a", "b", "c"]
    assert [p.get_facecolor() for p in key.get_patches()] == [p.get_facecolor() for p in ax.patches]


def test_figures_and_subplots(drawn):
    first, second = drawn("""
        figure; subplot(2, 2, 1); plot(1); subplot(222); subplot(2, 2, [3 4])
        subplot(2, 2, 1); title('a')
        figure(5); plot(1); subplot(1, 2, 1); yyaxis right; plot(2)
        figure; close
    """)
    assert [len(first), len(second)] == [3, 2]
    assert [ax.get_title() for ax in first if ax.lines] == ["a"]


def test_properties_can_be_read_and_assigned(run):
    found = run("""
        h = plot([1 2; 3 4]); set(h(1), 'YData', [5 6]); h(2).LineWidth = 3;
        y = get(h(1), 'ydata'); width = h(2).LineWidth;
        ax = gca; ax.XLabel.String = 'abc'; n = numel(get(get(ax, 'XLabel'), 'String'));
        lines = numel(findobj(gca, 'Type', 'line')); limits = ylim; close all
    """)
    assert np.asarray(found["y"]).tolist() == [[5, 6]]
    assert (found["width"], found["n"], found["lines"]) == (3, 3, 2)
    assert found["limits"][1] <= 2 < 6 <= found["limits"][2]


@pytest.mark.parametrize(
    "source",
    [
        "semilogy(1:3); hold on; stairs(1:3); stem(1:3, 'filled'); area(1:3)",
        "bar([1 2; 3 4], 'stacked'); hold on; barh(1:2, 0.5, 'r'); errorbar(1:2, [1 1])",
        "hist(v, 3); hold on; histogram(v); histfit(v); boxplot(v)",
        "scatter(v, v, 9, v, 'filled'); colorbar; hold on; gscatter(v, v, v > 2)",
        "plot3(v, v, v); hold on; scatter3(v, v, v); mesh(Z); surf(v, v, Z); view(10, 20)",
        "contour(Z, 3); hold on; contourf(v, v, Z); pcolor(Z); quiver(v, v, v, v); colormap jet",
        "image(Z); hold on; imagesc(Z, [0 9]); imshow(Z > 5)",
        "confusionchart([1 2], [1 1])",
        "pie(v)",
        "polar(v, v)",
        "bar3(Z)",
        "pareto(v); hold on; spy(Z); voronoi(v, Z(1, :)); surface(Z, 'FaceColor', 'r')",
        "fill(v, Z(1, :), 'g'); rectangle('Position', v); text(1, 1, 'a'); hold on; fplot(@sin)",
        "plotyy(v, v, v, -v)",
        "semilogx(v); hold on; loglog(v); comet(v); patch(v, Z(1, :), 2); image(rand(2, 2, 3))",
        "surfc(Z); hold on; meshc(Z); waterfall(Z); contour3(Z); stem3(Z); hidden off; alpha(0.5)",
        "surfl(Z); hold on; meshz(Z); shading interp; suptitle all",
        "h = animatedline; addpoints(h, 1, 2); clearpoints(h); newplot; plot(v)",
    ],
)
def test_every_kind_of_chart_is_drawn(drawn, capsys, source):
    [axes] = drawn(f"v = 1:4; Z = magic(4); {source}")
    assert axes[0].has_data()
    assert not capsys.readouterr().err


def test_vectors_of_different_lengths_are_refused_on_their_line(run):
    with pytest.raises(ScriptError, match=r"1×3 and 1×2 do not agree for a plot.\n  at main.m:2"):
        run("x = 1:3;\nplot(x, 1:2)")


def test_both_sides_of_a_plot_share_one_legend(drawn):
    [[left, right]] = drawn("plot(1:3); yyaxis right; plot(1:2); legend('a', 'b')")
    assert [label.get_text() for label in right.get_legend().texts] == ["a", "b"]
    assert left.lines[0].get_color() != right.lines[0].get_color()


def test_a_layout_has_a_title_of_its_own(drawn):
    [[ax]] = drawn(r"t = tiledlayout(1, 1); nexttile; title('\sigma_c'); title(t, 'all')")
    assert (ax.get_title(), ax.figure.get_suptitle()) == (r"σ$_{\mathregular{c}}$", "all")


def test_a_formula_in_text_is_plotted(drawn):
    [[ax]] = drawn("ezplot('x^2', [0 3]); hold on; fplot('sin', [0 1]); refline(2, 1)")
    assert [line.get_ydata()[-1] for line in ax.lines[:2]] == pytest.approx([9, np.sin(1)])
    assert ax.lines[2].get_ydata() == pytest.approx(2 * ax.lines[2].get_xdata() + 1)


def test_set_gives_each_handle_its_row_of_a_cell(run):
    assert run("h = plot(eye(2)); set(h, {'LineWidth'}, {2; 3}); w = h(2).LineWidth;")["w"] == 3


def test_plotconfusion_takes_categories(drawn):
    [[ax]] = drawn("plotconfusion(categorical([1 2 2 2]), categorical([2 2 2 2]))")
    assert "75.0%" in [label.get_text() for label in ax.texts]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("plot(1:3, 'Colour', 'r')", "no property 'Colour'.*Did you mean 'Color'"),
        ("plot(1:3, 'Color', 'no such')", "Color must be a colour's name"),
        ("plot(1:3, 'LineStyle', '~')", "LineStyle must be one of"),
        ("plot(1:3, 1:3, 1:3)", "groups of 2"),
        ("plot(1:3, 'sideways')", "'sideways' is no option"),
        ("plot([], 1:3)", "do not agree"),
        ("h = plot(1); h.Wide = 2;", "no property 'Wide'"),
        ("get(gca, 'Nonsense')", "no property 'Nonsense'"),
        ("set(gca, 'XTick', [2 1])", "increase"),
        ("set(gca, 'Type', 'line')", "cannot be set"),
        ("set(0, 'DefaultAxesNonsense', 1)", "no property"),
        ("xlim([2 1])", "the lower first"),
        ("axis sideways", "no option 'sideways'"),
        ("hold maybe", "no option 'maybe'"),
        ("grid on twice", "Too many"),
        ("colormap rainbow", "no option 'rainbow'"),
        ("plot(1); legend('a', 'Location', 'up')", "Location must be one of"),
        ("bar(1:3, 'piled')", "'piled' is no option"),
        ("bar([1 1], [2 3])", "must all differ"),
        ("scatter(1:3, 1:3, [1 2])", "one for each point"),
        ("errorbar(1:3, 1:3, 1:2)", "do not agree"),
        ("surf(1:3, 1:3, ones(2))", "do not agree"),
        ("text(1:2, 1:2, {'a', 'b', 'c'})", "as many"),
        ("boxplot(magic(3), 'Labels', {'a'})", "each of 3 boxes"),
        ("boxplot(magic(3), 'PlotStyle', 'compact')", "not supported"),
        ("heatmap({'a'}, {'b'}, eye(2))", "needs 2 x labels"),
        ("histogram(1:3, 'Normalization', 'odd')", "must be one of"),
        ("subplot(2, 2, 5)", "from 1 to rows times columns"),
        ("tiledlayout(1, 1); nexttile; nexttile", "no room"),
        ("bar(1:2); view(3)", "only be seen from above"),
        ("polarplot(1:2); xlim([0 1])", "Use rlim"),
        ("hist('error')", "got the text 'error'"),
        ("zoom(2)", "not supported"),
        ("plotpv([1 2], [1 0 1])", "equally many columns"),
        ("plotconfusion([1 0 1; 0 1 0], [1 0; 0 1])", "2×3"),
        ("plotregression(1:3, 1:2)", "1×3"),
        ("plotchar(1, 2)", "Too many inputs"),
        ("plotep(1, 2, 3)", "Call plotes first"),
    ],
)
def test_a_wrong_command_is_an_error_on_its_line(run, monkeypatch, source, message):
    monkeypatch.setattr(Figures, "finish", Figures.close)
    with pytest.raises(ScriptError, match=f"(?s){message}.*main.m:2"):
        run(f"x = 1;\n{source}")


@pytest.mark.parametrize(
    "source",
    [
        "h = plot(1:3, 'linew', 2, 'Color', '#f00'); assert(h.LineWidth == 2 && h.Color(1) == 1)",
        "set(0, 'DefaultAxesFontSize', 14); plot(1); assert(get(gca, 'FontSize') == 14)",
        "plot(1:100); assert(isequal(xlim, [0 100])); axis tight; assert(isequal(xlim, [1 100]))",
        "plot(0:10, 0:10); assert(isequal(xticks, 0:10)); c = yticklabels; assert(c{2} == '1')",
        "plot(1:2); axis manual; hold on; plot(1:9); assert(isequal(axis, [1 2 1 2]) && ishold)",
        "plot3(1:2, 1:2, 1:2); zlim([0 5]); zticks(1:2); zticklabels({'a', 'b'}); zlabel z; "
        "ztickangle(5); ztickformat('%d'); assert(numel(axis) == 6 && isequal(zticks, 1:2))",
        "yticks(1:2); xtickangle(30); ytickangle(10); ytickformat degrees; "
        "assert(get(gca, 'XTickLabelRotation') == 30)",
        "polarplot(1:2); rlim([0 5]); orient tall; h = legend('a', 'Location', 'NWO'); "
        "assert(strcmp(h.Location, 'northwestoutside'))",
        "hist(1:3); assert(numel(findobj(gca, 'Type', 'patch')) == 1)",
        "daspect([1 2 1]); pbaspect([2 1 1]); box off; assert(isequal(daspect, [1 2 1]))",
        "b = bar([1 2; 3 4], 'stacked'); assert(isequal(b(2).YEndPoints, [3 7]))",
        "b = bar([1 2; 3 4]); assert(norm(b(1).XEndPoints - [6 13] / 7) < 1e-12)",
        "h = histogram([1 2 2 4]); assert(isequal(h.Values, [1 2 0 1])); h.BinWidth = 2; "
        "h.Normalization = 'cdf'; assert(isequal([h.BinEdges h.Values], [0 2 4 .25 1]))",
        "h = histogram(0.1:0.1:9.7, 4); assert(h.NumBins == 4 && sum(h.Values) == 97)",
        "[n, c] = hist([1 2 2 4 NaN], 3); assert(isequal(n, [3 0 1]) && isequal(c, 1.5:3.5))",
        "C = contour([0 1; 0 1], [.5 .5]); assert(isequal(C(1, :), [.5 1.5 1.5]) && C(2) == 2)",
        "imagesc([2 7]); assert(isequal(caxis, [2 7])); clim([0 1]); assert(isequal(clim, [0 1]))",
        "colormap(gray(4)); assert(isequal(size(colormap), [4 3])); colormap hot(9)",
        "m = [parula(2); jet(2); turbo(2); hsv(2); hot(2); cool(2); spring(2); summer(2); sky(2); "
        "autumn(2); winter(2); bone(2); copper(2); pink(2); lines(2)]; assert(size(m, 1) == 30)",
        "h = plot(1); colororder({'r', 'g'}); assert(isequal(h.Color, [1 0 0]))",
        "figure('Units', 'centimeters', 'Position', [0 0 2.54 5.08]); set(gcf, 'Units', 'inches'); "
        "assert(norm(get(gcf, 'Position') - [0 0 1 2]) < 1e-12)",
        "yyaxis left; ylim([0 1]); yyaxis right; ylim([0 5]); ax = gca; ax.YAxis(1).Color = 'k'; "
        "yyaxis left; assert(isequal(ylim, [0 1]) && isequal(ax.YColor, [0 0 0]))",
        "a = subplot(211); b = subplot(212); linkaxes([a b], 'x'); xlim(a, [3 4]); "
        "assert(isequal(xlim(b), [3 4]))",
        "plot(1); title a; set(findall(gcf, '-property', 'FontSize'), 'FontSize', 7); "
        "assert(get(get(gca, 'Title'), 'FontSize') == 7)",
        "h = gobjects(1, 2); h(1) = plot(1); assert(isequal(isgraphics(h, 'line'), [true false])); "
        "cla; assert(~ishandle(h(1)) && ~isvalid(h(1)) && ~ishghandle(h(1))); clf; "
        "assert(isempty(get(gcf, 'Children')))",
        "h = plot(eye(2)); uistack(h(1), 'top'); c = get(gca, 'Children'); assert(c(1) == h(1)); "
        "figure; n = copyobj(h, axes); assert(isequal(get(n(2), 'YData'), [0 1]))",
        "c = confusionchart([1 2 2], [1 2 2]); sortClasses(c, 'descending-diagonal'); "
        "assert(isequal(c.NormalizedValues, [2 0; 0 1]) && isequal(c.ClassLabels, [2; 1]))",
        "zoom on; pan on; rotate3d on; datacursormode on; movegui center; shg; "
        "movie(struct('cdata', 1)); light; "
        "lighting phong; material dull; camlight left; drawnow limitrate; refresh; pause(0); "
        "waitforbuttonpress; w = waitbar(0, 'Wait'); waitbar(1, w); close(w); "
        "assert(isempty(get(groot, 'Children')))",
    ],
)
def test_what_a_script_reads_back(run, source):
    assert run(f"{source}; done = 1; close all")["done"] == 1


def test_fonts_and_latex(drawn):
    [[ax]] = drawn(r"""
        plot(1:2); set(gca, 'FontName', 'Times New Roman', 'FontSize', 20); subtitle('below')
        xlabel('$\hat{y} \le 5$ in \%', 'Interpreter', 'latex'); ylabel('a_b', 'Interp', 'none')
        title('\color{red}\itHot', 'FontName', 'DejaVu Serif')
    """)
    assert (ax.get_xlabel(), ax.get_ylabel()) == (r"$\hat{y} \leq 5$ in %", "a_b")
    assert (ax.title.get_fontname(), ax.title.get_color()) == ("DejaVu Serif", (1, 0, 0))
    assert (ax.get_title(), ax.title.get_style(), ax.title.get_size()) == ("Hot", "italic", 22)
    assert re.search("Times|Serif|Roman|STIX", ax.get_xticklabels()[0].get_fontname())
    assert labels_of(ax.texts) == ["below"]


@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize(
    ("source", "message"),
    [
        (r"title('$\nonsense$', 'Interpreter', 'latex')", "cannot be typeset"),
        ("title('a', 'FontName', 'No Such')", "not installed"),
    ],
)
def test_a_label_that_cannot_be_as_asked_is_a_warning(drawn, capsys, source, message):
    drawn(source)
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "labels"),
    [
        ("xticks([1 2]); xtickformat('%.2f')", ["1.00", "2.00"]),
        ("xticks(1234); xtickformat('usd')", [r"\$1,234.00"]),
        ("xticks(1:3); xticklabels({'a'})", ["a", "", ""]),
        ("bar(categorical({'b', 'a'}), 1:2)", ["a", "b"]),
        ('bar(["b" "a"], 1:2)', ["b", "a"]),
        ("plot(datenum(2020, 1, 1) + [0 1500], 1:2); datetick", [*map(str, range(2020, 2025))]),
        (
            "xticks(737791); xlim([7e5 8e5]); datetick('x', 'dd/mm', 'keepticks', 'keeplimits')",
            ["01/01"],
        ),
        ("boxplot(magic(2), 'Labels', {'a_1', 'b'})", ["a_1", "b"]),
        ("boxplot(1:4, {'z', 'y', 'z', 'y'})", ["z", "y"]),
        ("heatmap({'p', 'q'}, 1:2, eye(2))", ["p", "q"]),
    ],
)
def test_tick_labels(drawn, source, labels):
    [[ax, *_]] = drawn(source)
    assert labels_of(ax.get_xticklabels()) == labels


def test_a_box_has_the_quartiles_of_prctile(run):
    found = run("""
        x = [1 2 3 4 5 6 7 40]; boxplot(x); q = prctile(x, [25 75]);
        part = @(tag) get(findobj(gca, 'Tag', tag), 'YData');
        box = unique(part('Box')); top = part('Upper Whisker'); far = part('Outliers'); close
    """)
    assert np.ravel(found["box"]).tolist() == np.ravel(found["q"]).tolist() == [2.5, 6.5]
    assert (np.ravel(found["top"]).tolist(), found["far"]) == ([6.5, 7], 40)


def test_a_heat_map_has_labels_and_a_colour_bar(drawn):
    [[ax, bar]] = drawn("""
        h = heatmap([1 2.5], 'CellLabelFormat', '%.1f', 'ColorLimits', [0 9]);
        h.Title = 'T'; xlabel('X'); h.YDisplayLabels = {'row'};
    """)
    assert labels_of([*ax.texts, *ax.get_yticklabels()]) == ["1.0", "2.5", "row"]
    assert (ax.get_title(), ax.get_xlabel(), bar.get_ylim()) == ("T", "X", (0, 9))


def test_a_confusion_chart_has_summaries(drawn):
    [[ax]] = drawn("""
        c = confusionchart([3 1; 0 2], {'a', 'b'}, 'RowSummary', 'row-normalized');
        c.ColumnSummary = 'absolute';
    """)
    assert labels_of(ax.texts) == ["3", "1", "2", "75.0%", "25.0%", "100.0%", "3", "2", "1"]


def test_contours_rules_and_annotations_are_labelled(drawn):
    [[ax]] = drawn("""
        [C, h] = contour(repmat(1:9, 9, 1), [3 5]); clabel(C, h, 5); xline(2, '-', 'limit')
        annotation('textbox', [.2 .2 .1 .1], 'String', 'box'); annotation('ellipse')
        annotation('textarrow', [.1 .2], [.1 .2], 'String', 'arrow')
    """)
    assert labels_of(ax.texts) == ["5", "limit"]
    assert labels_of(ax.figure.texts) == ["box", "arrow"]
    assert len(ax.figure.artists) == 2


def test_labels_and_a_legend_after_a_toolbox_plot(drawn):
    [[ax]] = drawn("""
        plotregression(1:5, [1 2 4 4 5]); xlabel('Measured'); hold on; plot(2, 2, 'r*')
        legend('points', 'fit', '', 'mine')
    """)
    assert (ax.get_xlabel(), ax.get_ylabel()[:6]) == ("Measured", "Output")
    assert labels_of(ax.get_legend().texts) == ["points", "fit", "mine"]


def test_the_lines_of_a_toolbox_plot_can_be_found_and_restyled(drawn):
    [[ax]] = drawn("plotpv([0 1], [0 1]); set(findobj(gca, 'type', 'line'), 'Color', 'red')")
    assert [line.get_color() for line in ax.lines] == [(1, 0, 0)] * 2


def test_a_plot_can_be_kept_out_of_the_legend(drawn):
    [[ax]] = drawn("""
        h = plot(eye(2)); h(1).Annotation.LegendInformation.IconDisplayStyle = 'off'; legend('b')
    """)
    assert [line.get_color() for line in ax.get_legend().legend_handles] == [
        ax.lines[1].get_color()
    ]


def test_a_label_stays_with_its_line(drawn):
    [[ax]] = drawn("h = plot(eye(3)); legend('a', 'b', 'c'); delete(h(1)); sgtitle('all')")
    assert labels_of(ax.get_legend().texts) == ["b", "c"]


def test_both_sides_share_the_title_and_the_x_label(drawn):
    [[left, right]] = drawn("""
        yyaxis left; plot(1:3); ylabel L; yyaxis right; plot(1:2); ylabel R; xlabel X; title T
    """)
    assert [left.get_ylabel(), right.get_ylabel(), left.get_xlabel(), left.get_title()] == [*"LRXT"]


def test_the_ticks_of_an_error_histogram_stay_upright(drawn):
    [[ax]] = drawn("ploterrhist(sin(1:50) / 1000)")
    assert {label.get_rotation() for label in ax.get_xticklabels()} == {90}


def test_an_object_with_date_numbers_gets_date_ticks():
    class Day(Opaque):
        def _method(self, name):
            return {"datenum": lambda _: 737791.0}.get(name)

    ruler = Root().add("figure").add("axes").ruler("x")
    assert (coordinates(ruler, Day()), ruler.word("dates")) == (737791, "auto")


EVERY_TOOLBOX_PLOT = """
    x = sin(1:9); t = cos(1:9); c = double(x > 0); X = con2seq(x); T = con2seq(t);
    net = fitnet(2); net.trainParam.epochs = 2; [net, tr] = train(net, x, t);
    som = configure(selforgmap([2 2]), [x; t]); W = som.IW{1};
    figure; hintonw(W); figure; hintonwb(W, W(:, 1)); figure; plotwb(net); figure; plotvec([x; t])
    figure; ploterrcorr(T); figure; plotinerrcorr(X, T); figure; plotresponse(T, X)
    figure; plotfit(net, x, t); figure; plotroc(c, x); figure; postreg([x; t], [t; x]);
    figure; plotperf(tr); figure; plotperform(tr); figure; plottrainstate(tr)
    figure; plotsom(W, som.layers{1}.distances); figure; plotsomhits(som, [x; t])
    figure; plotsomnc(som); figure; plotsomnd(som); figure; plotsomplanes(som)
    figure; plotsompos(som); figure; plotsomtop(som); figure; plotchar(ones(35, 1))
    figure; plotes(1:2, 1:2, eye(2)); plotep(1, 1, 1); view(net)
"""


def test_every_toolbox_plot_can_be_called_from_a_script(drawn, capsys):
    figures = drawn(EVERY_TOOLBOX_PLOT)
    assert (len(figures), capsys.readouterr().out) == (23, "")
    assert all(axes[0].has_data() or axes[0].texts for axes in figures)
