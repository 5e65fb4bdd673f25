"""What `from ... import *` gives, in Matplotlib 3.11."""

PYPLOT = """
    Annotation Arrow Artist AutoLocator AxLine Axes Button Circle Colormap Figure FixedFormatter
    FixedLocator FormatStrFormatter Formatter FuncFormatter GridSpec IndexLocator Line2D
    LinearLocator Locator LogFormatter LogFormatterExponent LogFormatterMathtext LogLocator
    MaxNLocator MouseButton MultipleLocator Normalize NullFormatter NullLocator PolarAxes Polygon
    Rectangle ScalarFormatter Slider Subplot SubplotSpec Text Widget acorr angle_spectrum annotate
    arrow autoscale autumn axes axhline axhspan axis axline axvline axvspan bar bar_label barbs barh
    bone box boxplot broken_barh cbook cla clabel clf clim close cm cohere color_sequences colorbar
    colormaps connect contour contourf cool copper csd cycler delaxes disconnect draw draw_all
    draw_if_interactive ecdf errorbar eventplot figaspect figimage figlegend fignum_exists figtext
    figure fill fill_between fill_betweenx findobj flag gca gcf gci get get_backend get_cmap
    get_current_fig_manager get_figlabels get_fignums getp ginput gray grid grouped_bar hexbin hist
    hist2d hlines hot hsv imread imsave imshow inferno interactive ioff ion isinteractive jet legend
    locator_params loglog magma magnitude_spectrum margins matplotlib matshow minorticks_off
    minorticks_on mlab nipy_spectral pause pcolor pcolormesh phase_spectrum pie pie_label pink
    plasma plot polar prism psd quiver quiverkey rc rcParams rcParamsDefault rc_context rcdefaults
    rgrids savefig sca scatter sci semilogx semilogy set_cmap set_loglevel setp show specgram spring
    spy stackplot stairs stem step streamplot style subplot subplot2grid subplot_mosaic subplots
    subplots_adjust summer suptitle switch_backend table text thetagrids tick_params
    ticklabel_format tight_layout title tricontour tricontourf tripcolor triplot twinx twiny
    violinplot viridis vlines waitforbuttonpress winter xcorr xkcd xlabel xlim xscale xticks ylabel
    ylim yscale yticks
"""
PYLAB = f"""{PYPLOT}
    DateFormatter DayLocator HourLocator MonthLocator WeekdayLocator YearLocator date2num detrend
    drange flatten mpl num2date plt window_hanning
"""
EXPORTED = {
    "matplotlib": "cm colormaps colors rc rcParams use",
    "matplotlib.pyplot": PYPLOT,
    "matplotlib.pylab": PYLAB,
    "pylab": PYLAB,
    "matplotlib.animation": "ArtistAnimation FuncAnimation PillowWriter",
    "matplotlib.colors": "BoundaryNorm LinearSegmentedColormap ListedColormap LogNorm Normalize",
    "matplotlib.patches": "Arc Arrow Circle Ellipse FancyArrowPatch Patch Polygon Rectangle Wedge",
    "matplotlib.ticker": " ".join(n for n in PYPLOT.split() if "Locator" in n or "Formatter" in n),
    "mpl_toolkits.mplot3d": "Axes3D art3d axes3d proj3d",
    "seaborn": """barplot boxplot color_palette countplot displot distplot heatmap histplot
        jointplot kdeplot lineplot lmplot pairplot regplot scatterplot set_style set_theme""",
}
