-- What the book changes in each page as Quarto renders it.

-- A %%pyx cell becomes highlighted Cython that folds like the exported Python around it.
local function kernel(block, module, part, source)
  local suffix = part:match("^pxd") or part:match("^pyi") or "pyx"
  local file = "famhap/" .. module:gsub("%.", "/") .. "." .. suffix
  block.text, block.classes = source, { "cython", "cell-code" }
  return {
    pandoc.RawBlock("html", '<details open class="code-fold"><summary>Exported to ' .. file .. "</summary>"),
    block,
    pandoc.RawBlock("html", "</details>"),
  }
end

function CodeBlock(block)
  local module, part, source = block.text:match("^%%%%pyx (%S+) (%S+)\n(.*)")
  if module then return kernel(block, module, part, source) end
end

-- Each public definition can be linked to by its name in lower case, as in population.ipynb#fisher_wright.
function Div(cell)
  if not cell.classes:includes("cell") then return end
  local blocks = pandoc.List()
  cell:walk({
    CodeBlock = function(block)
      for keyword, name in ("\n" .. block.text):gmatch("\n(%l+) (%a[%w_]*)") do
        if keyword == "def" or keyword == "class" then blocks:insert(pandoc.Div({}, { id = name:lower() })) end
      end
    end,
  })
  return blocks .. { cell }
end

function Link(link)
  -- The README stands one folder above the pages.
  if not quarto.doc.is_format("html:js") and not link.target:match("^%a+:") then
    link.target = "nbs/" .. link.target
    return link
  end
  -- nbdev's show_doc links to the source in a public repository, and the project has none.
  if pandoc.utils.stringify(link) == "source" and link.target:match("/blob/") then return {} end
end

-- Quarto loads require.js and jQuery from the internet for any page with an HTML output. No output needs them.
function Meta(meta)
  meta["header-includes"] = meta["header-includes"] and meta["header-includes"]:map(function(blocks)
    return blocks:walk({ RawBlock = function(raw) if raw.text:match("require%.min%.js") then return {} end end })
  end)
  return meta
end
